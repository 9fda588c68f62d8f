//! MAVLink 2 in heapless types, against the mavlink crate. The layout is in a file of its own, which needs only `core`.

mod layout;

use layout::{Frame, Message, Signature};
use mavlink::dialects::common as their;
use mavlink::{MAVLinkV2MessageRaw, MavHeader, calculate_crc};
use protoenc::{Computed, DecodeErrorKind, WireDecode, WireEncode};

use crate::support::{assert_decodes, assert_layout, assert_malformed, patched};

fn frame(payload: Message) -> Frame {
    let (len, incompat_flags, msgid, checksum) = (Computed, Computed, Computed, Computed);
    Frame {
        len,
        incompat_flags,
        compat_flags: 0,
        seq: 7,
        sysid: 1,
        compid: 2,
        msgid,
        payload,
        checksum,
        signature: None,
    }
}

fn their_bytes(message: their::MavMessage) -> Vec<u8> {
    let mut raw = MAVLinkV2MessageRaw::new();
    raw.serialize_message(MavHeader { sequence: 7, system_id: 1, component_id: 2 }, &message);
    raw.raw_bytes().to_vec()
}

/// `unsealed` with the checksum that the mavlink crate gives it.
fn sealed(unsealed: &[u8], crc_extra: u8) -> Vec<u8> {
    [unsealed, &calculate_crc(&unsealed[1..], crc_extra).to_le_bytes()].concat()
}

fn status_text(text: &str, id: u16) -> (Frame, Vec<u8>) {
    let ours = Message::StatusText { severity: 4, text: text.try_into().unwrap(), id, chunk_seq: 0 };
    let severity = their::MavSeverity::MAV_SEVERITY_WARNING;
    let theirs = their::STATUSTEXT_DATA { severity, text: text.into(), id, chunk_seq: 0 };
    (frame(ours), their_bytes(their::MavMessage::STATUSTEXT(theirs)))
}

#[test]
fn messages_that_end_in_no_zero_are_whole() {
    let ours = Message::Heartbeat {
        custom_mode: 5,
        kind: 2,
        autopilot: 3,
        base_mode: 0x80,
        system_status: 4,
        mavlink_version: 3,
    };
    let theirs = their::HEARTBEAT_DATA {
        custom_mode: 5,
        mavtype: their::MavType::MAV_TYPE_QUADROTOR,
        autopilot: their::MavAutopilot::MAV_AUTOPILOT_ARDUPILOTMEGA,
        base_mode: their::MavModeFlag::MAV_MODE_FLAG_SAFETY_ARMED,
        system_status: their::MavState::MAV_STATE_ACTIVE,
        mavlink_version: 3,
    };
    assert_layout((), &frame(ours), &their_bytes(their::MavMessage::HEARTBEAT(theirs)));

    for name in ["RATE", "SIXTEEN_LETTERS_"] {
        let (param_value, param_count, param_index) = (0.25, 900, 12);
        let ours = Message::ParamValue {
            param_value,
            param_count,
            param_index,
            param_id: name.try_into().unwrap(),
            param_type: 9,
        };
        let param_type = their::MavParamType::MAV_PARAM_TYPE_REAL32;
        let theirs =
            their::PARAM_VALUE_DATA { param_value, param_count, param_index, param_id: name.into(), param_type };
        assert_layout((), &frame(ours), &their_bytes(their::MavMessage::PARAM_VALUE(theirs)));
    }
}

#[test]
fn trailing_zeros_are_cut_even_inside_a_field() {
    for (text, id, len) in [("", 0, 1), ("Low battery", 0, 12), ("Low battery", 9, 52), (&"x".repeat(50), 0x100, 53)] {
        let (frame, bytes) = status_text(text, id);
        assert_eq!(bytes[1], len);
        assert_layout((), &frame, &bytes);
    }
    for data in [&[][..], &[0xd3, 0, 0x13, 0, 0], &[0xff; 180]] {
        let ours = Message::GpsRtcmData { flags: 1, data: data.try_into().unwrap() };
        let padded = std::array::from_fn(|index| data.get(index).copied().unwrap_or(0));
        let theirs = their::GPS_RTCM_DATA_DATA { flags: 1, len: data.len() as u8, data: padded };
        assert_layout((), &frame(ours), &their_bytes(their::MavMessage::GPS_RTCM_DATA(theirs)));
    }
}

#[test]
fn the_first_byte_is_never_cut() {
    let theirs = their::PARAM_REQUEST_LIST_DATA { target_system: 0, target_component: 0 };
    let bytes = their_bytes(their::MavMessage::PARAM_REQUEST_LIST(theirs));
    assert_eq!(bytes[1], 1);
    assert_layout((), &frame(Message::ParamRequestList { target_system: 0, target_component: 0 }), &bytes);
}

#[test]
fn zeros_that_were_not_cut_and_unknown_extensions_are_read() {
    let expected = frame(Message::ParamRequestList { target_system: 1, target_component: 0 });
    assert_decodes((), &expected, &sealed(b"\xfd\x02\0\0\x07\x01\x02\x15\0\0\x01\0", 159));
    assert_decodes((), &expected, &sealed(b"\xfd\x03\0\0\x07\x01\x02\x15\0\0\x01\0\x63", 159));
}

#[test]
fn a_signature_follows_the_checksum() {
    let (frame, unsigned) = status_text("Armed", 0);
    let mut bytes = sealed(&patched(&unsigned[..unsigned.len() - 2], 2, &[layout::SIGNED]), 83);
    bytes.extend(b"\x03\x01\x02\x03\x04\x05\x06sha256");
    let signature = Signature { link_id: 3, timestamp: 0x0605_0403_0201, signature: *b"sha256" };
    assert_layout((), &Frame { signature: Some(signature), ..frame }, &bytes);
}

#[test]
fn bad_frames_name_their_field() {
    let (_, bytes) = status_text("Armed", 0);
    let decode = |bytes: &[u8]| Frame::decode_exact(bytes);
    assert_malformed(decode(&patched(&bytes, 11, b"a")), DecodeErrorKind::WrongChecksum, "Frame.checksum");
    assert_malformed(decode(&patched(&bytes, 9, &[1])), DecodeErrorKind::UnknownTag, "Frame.payload");
    let unknown_flag = sealed(&patched(&bytes[..bytes.len() - 2], 2, &[0x80]), 83);
    assert_malformed(decode(&unknown_flag), DecodeErrorKind::Mismatch, "Frame.incompat_flags");
    let too_much_data = sealed(b"\xfd\x02\0\0\x07\x01\x02\xe9\0\0\x01\xb5", 35);
    assert_malformed(decode(&too_much_data), DecodeErrorKind::TooLong, "Frame.payload::GpsRtcmData.data");
}

#[test]
fn nothing_is_allocated() {
    let (_, bytes) = status_text("Low battery", 0);
    let mut out = heapless::Vec::<u8, 280>::new();
    let counted = allocation_counter::measure(|| {
        Frame::decode_exact(&bytes).unwrap().encode(&mut out).unwrap();
    });
    assert_eq!((counted.count_total, &out[..]), (0, &bytes[..]));
}
