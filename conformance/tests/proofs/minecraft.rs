//! The handshake and the login of Minecraft's protocol 753, against mcproto-rs.

use mcproto_rs::protocol::{HasPacketBody, HasPacketId};
use mcproto_rs::types::BytesSerializer;
use mcproto_rs::v1_16_3::{self as their, Packet753};
use mcproto_rs::{Serialize, Serializer};
use protoenc::{DecodeErrorKind, EncodeErrorKind, WireDecode, WireEncode};

use crate::support::{assert_layout, assert_malformed};

/// The bits of an `i32`, seven at a time. A negative one always takes five bytes.
#[derive(WireEncode, WireDecode, Clone, Copy, Debug, PartialEq)]
#[wire(via = u32, repr = leb128, into = |value| value.0 as u32, from = |bits| VarInt(bits as i32))]
struct VarInt(i32);

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(len = leb128, max = (1 << 21) - 1)]
struct Packet<T>(T);

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, tag_type = leb128)]
enum Handshaking<'a> {
    Handshake {
        protocol_version: VarInt,
        #[wire(len = leb128)]
        server_address: &'a str,
        server_port: u16,
        next_state: VarInt,
    },
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(tag_type = leb128)]
enum Serverbound<'a> {
    LoginStart {
        #[wire(len = leb128, max = 16)]
        name: &'a str,
    },
    #[wire(each(len = leb128))]
    EncryptionResponse { shared_secret: &'a [u8], verify_token: &'a [u8] },
    LoginPluginResponse {
        message_id: VarInt,
        #[wire(flag = u8, rest)]
        data: Option<&'a [u8]>,
    },
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(big, tag_type = leb128)]
enum Clientbound<'a> {
    #[wire(tag = 1, each(len = leb128))]
    EncryptionRequest { server_id: &'a str, public_key: &'a [u8], verify_token: &'a [u8] },
    #[wire(tag = 2)]
    LoginSuccess {
        uuid: u128,
        #[wire(len = leb128, max = 16)]
        username: &'a str,
    },
    /// A negative threshold turns compression off.
    #[wire(tag = 3)]
    SetCompression { threshold: VarInt },
    #[wire(tag = 4)]
    LoginPluginRequest {
        message_id: VarInt,
        #[wire(len = leb128)]
        channel: &'a str,
        #[wire(rest)]
        data: &'a [u8],
    },
}

fn their_bytes(packet: Packet753) -> Vec<u8> {
    let (mut body, mut framed) = (BytesSerializer::default(), BytesSerializer::default());
    packet.id().mc_serialize(&mut body).unwrap();
    packet.mc_serialize_body(&mut body).unwrap();
    let body = body.into_bytes();
    mcproto_rs::types::VarInt(body.len() as i32).mc_serialize(&mut framed).unwrap();
    framed.serialize_bytes(&body).unwrap();
    framed.into_bytes()
}

#[test]
fn a_varint_is_the_bits_of_an_i32() {
    assert_layout((), &VarInt(-1), &[0xff, 0xff, 0xff, 0xff, 0x0f]);
    for threshold in [0, 1, 127, 128, 25565, i32::MAX, -1, i32::MIN] {
        let theirs = Packet753::LoginSetCompression(their::LoginSetCompressionSpec { threshold: threshold.into() });
        assert_layout((), &Packet(Clientbound::SetCompression { threshold: VarInt(threshold) }), &their_bytes(theirs));
    }
    assert_malformed(VarInt::decode(&[0xff, 0xff, 0xff, 0xff, 0x1f]), DecodeErrorKind::OutOfRange, "VarInt");
}

#[test]
fn the_clients_packets() {
    let (protocol_version, next_state) = (VarInt(753), VarInt(2));
    let ours =
        Handshaking::Handshake { protocol_version, server_address: "example.org", server_port: 25565, next_state };
    let theirs = their::HandshakeSpec {
        version: 753.into(),
        server_address: "example.org".into(),
        server_port: 25565,
        next_state: their::HandshakeNextState::Login,
    };
    assert_layout((), &Packet(ours), &their_bytes(Packet753::Handshake(theirs)));

    let theirs = Packet753::LoginStart(their::LoginStartSpec { name: "Alex".into() });
    assert_layout((), &Packet(Serverbound::LoginStart { name: "Alex" }), &their_bytes(theirs));

    let ours = Serverbound::EncryptionResponse { shared_secret: &[7; 128], verify_token: &[9; 128] };
    let theirs =
        their::LoginEncryptionResponseSpec { shared_secret: vec![7; 128].into(), verify_token: vec![9; 128].into() };
    assert_layout((), &Packet(ours), &their_bytes(Packet753::LoginEncryptionResponse(theirs)));

    for data in [None, Some(&b""[..]), Some(b"yes")] {
        let ours = Serverbound::LoginPluginResponse { message_id: VarInt(-7), data };
        let (successful, data) = (data.is_some(), data.unwrap_or_default().to_vec().into());
        let theirs = their::LoginPluginResponseSpec { message_id: (-7).into(), successful, data };
        assert_layout((), &Packet(ours), &their_bytes(Packet753::LoginPluginResponse(theirs)));
    }
}

#[test]
fn the_servers_packets() {
    let ours = Clientbound::EncryptionRequest { server_id: "", public_key: &[0x30; 162], verify_token: b"abcd" };
    let (public_key, verify_token) = (vec![0x30; 162].into(), b"abcd".to_vec().into());
    let theirs = their::LoginEncryptionRequestSpec { server_id: String::new(), public_key, verify_token };
    assert_layout((), &Packet(ours), &their_bytes(Packet753::LoginEncryptionRequest(theirs)));

    let uuid = 0x0011_2233_4455_4677_8899_aabb_ccdd_eeff;
    let theirs = Packet753::LoginSuccess(their::LoginSuccessSpec { uuid: uuid.into(), username: "Alex".into() });
    assert_layout((), &Packet(Clientbound::LoginSuccess { uuid, username: "Alex" }), &their_bytes(theirs));

    let ours = Clientbound::LoginPluginRequest { message_id: VarInt(300), channel: "a:b", data: b"\x01" };
    let theirs = their::LoginPluginRequestSpec { message_id: 300.into(), channel: "a:b".into(), data: vec![1].into() };
    assert_layout((), &Packet(ours), &their_bytes(Packet753::LoginPluginRequest(theirs)));
}

#[test]
fn limits_and_flags_are_checked() {
    let decode = Packet::<Serverbound<'_>>::decode_exact;
    assert_malformed(decode(&[0x80, 0x80, 0x80, 0x01]), DecodeErrorKind::TooLong, "Packet");
    assert_malformed(decode(&[3, 2, 0, 2]), DecodeErrorKind::InvalidValue, "Packet.0::LoginPluginResponse.data");
    let error = Packet(Serverbound::LoginStart { name: "seventeen_letters" }).encode_to_vec().unwrap_err();
    assert_eq!(error.kind(), EncodeErrorKind::TooLong);
}
