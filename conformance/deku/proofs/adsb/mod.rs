//! ADS-B, against the worked examples of Junzi Sun's "The 1090 MHz Riddle" and against adsb_deku.

mod layout;

use adsb_deku::adsb::{AirborneVelocitySubType as TheirSpeed, ME};
use adsb_deku::deku::DekuContainerRead;
use adsb_deku::{DF, Frame};
use fastrand::Rng;
use layout::*;
use protoenc::{Computed, DecodeErrorKind, EncodeErrorKind, WireDecode};

use crate::support::{assert_layout, assert_malformed, assert_refused, hex, set_bits};

const IDENTIFICATION: &str = "8D4840D6202CC371C32CE0576098";
const EVEN_POSITION: &str = "8D40621D58C382D690C8AC2863A7";
const ODD_POSITION: &str = "8D40621D58C386435CC412692AD6";
const GROUND_SPEED: &str = "8D485020994409940838175B284F";
const AIRSPEED: &str = "8DA05F219B06B6AF189400CBC33F";

fn squitter(address: u32, message: Message) -> Squitter {
    Squitter { downlink_format: Computed, capability: 5, address, message, parity: Computed }
}

/// A character is the low six bits of its ASCII code.
fn identification(type_code: u8, callsign: &[u8; 8]) -> Message {
    Message::Identification { type_code, category: 0, callsign: callsign.map(|letter| letter & 0x3f) }
}

fn position(is_odd: bool, latitude: u32, longitude: u32) -> Position {
    // 38,000 feet are 1,560 steps of 25 above -1,000, with the bit that says so after the first seven.
    let altitude = Some((1560 >> 4) << 5 | 1 << 4 | 1560 & 0xf);
    Position { surveillance_status: 0, single_antenna: false, altitude, is_utc: false, is_odd, latitude, longitude }
}

#[test]
fn the_published_identification() {
    assert_layout((), &squitter(0x4840d6, identification(4, b"KLM1023 ")), &hex(IDENTIFICATION));
}

#[test]
fn the_published_positions() {
    let frame = |position| squitter(0x40621d, Message::AirbornePosition { type_code: 11, position });
    assert_layout((), &frame(position(false, 93000, 51372)), &hex(EVEN_POSITION));
    assert_layout((), &frame(position(true, 74158, 50194)), &hex(ODD_POSITION));
}

/// Each magnitude is sent as one more than it is.
#[test]
fn the_published_velocities() {
    let set = |value| Component { flag: true, value };
    let velocity = |speed, vertical_rate| Velocity {
        subtype: Computed,
        intent_change: false,
        ifr_capable: false,
        accuracy: 0,
        speed,
        vertical_rate,
        gnss_is_below: false,
        gnss_difference: 0,
    };

    let speed = Speed::Ground { subtype: 1, east_west: set(8 + 1), north_south: set(159 + 1) };
    let rate = VerticalRate { is_barometric: false, is_down: true, value: 832 / 64 + 1 };
    // The altitudes differ by 22 times 25 feet.
    let ground = Velocity { ifr_capable: true, gnss_difference: 22 + 1, ..velocity(speed, rate) };
    assert_layout((), &squitter(0x485020, Message::AirborneVelocity(ground)), &hex(GROUND_SPEED));

    // 694 of 1,024 parts are 243.98 degrees.
    let speed = Speed::Air { subtype: 3, heading: set(694), airspeed: set(375 + 1) };
    let rate = VerticalRate { is_barometric: true, is_down: true, value: 2304 / 64 + 1 };
    assert_layout((), &squitter(0xa05f21, Message::AirborneVelocity(velocity(speed, rate))), &hex(AIRSPEED));
}

/// A frame with some bits changed, and the parity that adsb_deku computes for it.
fn resealed(mut bytes: Vec<u8>, changes: &[(usize, usize, u64)]) -> Vec<u8> {
    changes.iter().for_each(|&(start, width, value)| set_bits(&mut bytes, start, width, value));
    set_bits(&mut bytes, 88, 24, 0);
    let parity = Frame::from_bytes((&bytes, 0)).unwrap().1.crc;
    set_bits(&mut bytes, 88, 24, parity.into());
    bytes
}

#[test]
fn random_frames_agree_with_adsb_deku() {
    let mut rng = Rng::with_seed(1);
    for type_code in (1..=4).chain(9..=18).chain([19; 8]).cycle().take(660) {
        // adsb_deku loses its place after the reserved capabilities, 1 to 3.
        let mut changes = vec![(0, 5, 17), (5, 3, rng.choice([0, 4, 5, 6, 7]).unwrap()), (32, 5, type_code)];
        if type_code == 19 {
            changes.extend([(37, 3, rng.u64(1..=4)), (78, 2, 0)]);
        }
        let bytes = resealed((0..14).map(|_| rng.u8(..)).collect(), &changes);
        let ours = Squitter::decode_exact(&bytes).unwrap();
        assert_layout((), &ours, &bytes);

        let DF::ADSB(theirs) = Frame::from_bytes((&bytes, 0)).unwrap().1.df else { panic!("{bytes:02x?}") };
        assert_eq!(ours.capability, theirs.capability as u8);
        assert_eq!(ours.address.to_be_bytes()[1..], theirs.icao.0);
        assert_same_message(ours.message, theirs.me);
    }
}

fn assert_same_message(ours: Message, theirs: ME) {
    match (ours, theirs) {
        (Message::Identification { type_code, category, callsign }, ME::AircraftIdentification(theirs)) => {
            // adsb_deku reads only seven characters, leaves spaces out, and shows those without a meaning as `#`.
            let letters = callsign[..7].iter().filter(|&&code| code != b' ').map(|&code| match code {
                1..=26 => char::from(code | 0x40),
                b'0'..=b'9' => char::from(code),
                _ => '#',
            });
            assert_eq!((type_code, category, letters.collect()), (theirs.tc as u8, theirs.ca, theirs.cn));
        }
        (Message::AirbornePosition { type_code, position: ours }, ME::AirbornePositionBaroAltitude(theirs)) => {
            assert_eq!((type_code, ours.surveillance_status), (theirs.tc, theirs.ss as u8));
            assert_eq!((ours.single_antenna.into(), ours.is_utc), (theirs.saf_or_imf, theirs.t));
            assert_eq!(
                (ours.is_odd.into(), ours.latitude, ours.longitude),
                (theirs.odd_flag as u8, theirs.lat_cpr, theirs.lon_cpr)
            );
            // Without this bit the altitude is in Gillham's code, which is no matter of layout.
            if let Some(code) = ours.altitude.filter(|code| code & 0x10 != 0) {
                let feet = (((code >> 5) << 4 | code & 0xf) * 25).checked_sub(1000);
                assert_eq!(feet.filter(|&feet| feet > 0), theirs.alt);
            }
        }
        (Message::AirborneVelocity(ours), ME::AirborneVelocity(theirs)) => {
            assert_eq!(
                u8::from(ours.intent_change) << 4 | u8::from(ours.ifr_capable) << 3 | ours.accuracy,
                theirs.nac_v
            );
            let VerticalRate { is_barometric, is_down, value } = ours.vertical_rate;
            assert_eq!(
                (is_barometric.into(), is_down.into(), value),
                (theirs.vrate_src as u8, theirs.vrate_sign as u8, theirs.vrate_value)
            );
            let feet = u16::from(ours.gnss_difference.saturating_sub(1)) * 25;
            assert_eq!((ours.gnss_is_below.into(), feet), (theirs.gnss_sign as u8, theirs.gnss_baro_diff));
            assert_same_speed(ours.speed, theirs.st, theirs.sub_type);
        }
        (ours, theirs) => panic!("{ours:?} is not {theirs:?}"),
    }
}

fn assert_same_speed(ours: Speed, their_subtype: u8, theirs: TheirSpeed) {
    let pair = |Component { flag, value }| (u8::from(flag), value);
    match (ours, theirs) {
        (Speed::Ground { subtype, east_west, north_south }, TheirSpeed::GroundSpeedDecoding(theirs)) => {
            assert_eq!(subtype, their_subtype);
            assert_eq!(pair(east_west), (theirs.ew_sign as u8, theirs.ew_vel));
            assert_eq!(pair(north_south), (theirs.ns_sign as u8, theirs.ns_vel));
        }
        (Speed::Air { subtype, heading, airspeed }, TheirSpeed::AirspeedDecoding(theirs)) => {
            assert_eq!(subtype, their_subtype);
            assert_eq!(pair(heading), (theirs.status_heading, theirs.mag_heading));
            assert_eq!(
                (airspeed.flag.into(), airspeed.value.saturating_sub(1)),
                (theirs.airspeed_type, theirs.airspeed)
            );
        }
        (ours, theirs) => panic!("{ours:?} is not {theirs:?}"),
    }
}

#[test]
fn other_type_codes_are_kept_whole() {
    // An operational status, from adsb_deku's tests.
    let status = Message::Other(31, 0x2100_0200_4ab8);
    assert_layout((), &squitter(0xacc040, status), &hex("8DACC040F8210002004AB8569C35"));
}

#[test]
fn an_altitude_of_zeros_is_unknown() {
    let position = Position { altitude: None, ..position(false, 93000, 51372) };
    let bytes = resealed(hex(EVEN_POSITION), &[(40, 12, 0)]);
    assert_layout((), &squitter(0x40621d, Message::AirbornePosition { type_code: 11, position }), &bytes);
}

#[test]
fn no_flipped_bit_goes_unnoticed() {
    for position in 5..112 {
        let mut bytes = hex(IDENTIFICATION);
        bytes[position / 8] ^= 0x80 >> (position % 8);
        assert_malformed(Squitter::decode(&bytes), DecodeErrorKind::WrongChecksum, "Squitter.parity", (11, None));
    }
}

#[test]
fn bad_frames_name_their_field_and_bit() {
    use DecodeErrorKind::*;
    let reserved_subtype = resealed(hex(GROUND_SPEED), &[(37, 3, 5)]);
    assert_malformed(
        Squitter::decode(&reserved_subtype),
        UnknownTag,
        "Squitter.message::AirborneVelocity.speed",
        (5, Some(5)),
    );
    let from_the_ground = resealed(hex(GROUND_SPEED), &[(0, 5, 18)]);
    assert_malformed(Squitter::decode(&from_the_ground), Mismatch, "Squitter.downlink_format", (0, None));

    let error = Squitter::decode(&hex(EVEN_POSITION)[..10]).unwrap_err();
    assert_eq!(error.path().to_string(), "Squitter.message::AirbornePosition.position.longitude");
    assert_eq!((error.kind(), error.offset(), error.bit()), (Incomplete, 8, Some(7)));
}

#[test]
fn values_that_do_not_fit_are_refused() {
    use EncodeErrorKind::*;
    let refused =
        |message, kind, path| assert_refused(&squitter(1, message), kind, &format!("Squitter.message::{path}"));
    let at = |position| Message::AirbornePosition { type_code: 11, position };
    refused(at(position(false, 1 << 17, 0)), OutOfRange, "AirbornePosition.position.latitude");
    refused(
        at(Position { altitude: Some(0), ..position(false, 0, 0) }),
        Ambiguous,
        "AirbornePosition.position.altitude",
    );
    refused(identification(9, b"KLM1023 "), OutOfRange, "Identification");
    refused(Message::Other(12, 0), Ambiguous, "Other");
    let in_ascii = Message::Identification { type_code: 4, category: 0, callsign: *b"1023 KLM" };
    refused(in_ascii, OutOfRange, "Identification.callsign[5]");
}
