//! AIS, against published sentences and against the `ais` crate.

mod layout;

use ais::messages::navigation::{Accuracy, ManeuverIndicator, RateOfTurn};
use ais::messages::position_report::{NavigationStatus, PositionReport};
use ais::messages::radio_status::{RadioStatus, SotdmaMessage, SubMessage, SyncState};
use ais::messages::static_and_voyage_related_data::StaticAndVoyageRelatedData;
use ais::messages::types::{EpfdType, ShipType};
use ais::messages::{AisMessage, parse, unarmor};
use fastrand::Rng;
use layout::*;
use protoenc::{DecodeErrorKind, EncodeErrorKind, WireDecode};

use crate::support::{assert_layout, assert_malformed, assert_refused, set_bits};

const UNDER_WAY: &str = "13u?etPv2;0n:dDPwUM1U1Cb069D";
const WITHOUT_HEADING: &str = "16SteH0P00Jt63hHaa6SagvJ087r";
const EVER_DIADEM: &str = "55?MbV02;H;s<HtKR20EHE:0@T4@Dn2222222216L961O5Gf0NSQEp6ClRp888888888880";

/// The whole bytes of a sentence's payload, which has six bits in each letter.
fn payload(letters: &str) -> Vec<u8> {
    unarmor(letters.as_bytes(), 0).unwrap()[..letters.len() * 6 / 8].to_vec()
}

fn text<const N: usize>(ascii: &[u8; N]) -> Text<N> {
    Text(ascii.map(|letter| letter & 0x3f))
}

fn trimmed<const N: usize>(text: &Text<N>) -> String {
    let ascii = String::from_iter(text.0.map(|code| char::from(if code < 32 { code + 64 } else { code })));
    ascii.trim_start().trim_end_matches('@').trim_end().into()
}

fn their_position(message_type: u8, sender: &Sender, ours: &Position) -> PositionReport {
    let (slot_timeout, sub_message) = match ours.slot {
        Slot::Offset(offset) => (0, SubMessage::SlotOffset(offset as i16)),
        // The crate takes the top bit of the minute for a spare one.
        Slot::Time { hour, minute } => (1, SubMessage::UtcHourAndMinute(hour, minute % 64)),
        Slot::Number(timeout, number) => (timeout, SubMessage::SlotNumber(number)),
        Slot::Stations(timeout, count) => (timeout, SubMessage::ReceivedStations(count)),
    };
    let sync_state = SyncState::parse(ours.sync_state);
    PositionReport {
        message_type,
        repeat_indicator: sender.repeats,
        mmsi: sender.mmsi,
        navigation_status: ours.status.map(|status| NavigationStatus::parse(status).unwrap()),
        rate_of_turn: ours.rate_of_turn.map(|rate| RateOfTurn::parse(rate as u8).unwrap()),
        speed_over_ground: ours.speed.map(|tenths| f32::from(tenths) / 10.0),
        position_accuracy: Accuracy::parse(ours.is_accurate.into()),
        longitude: ours.longitude.map(|angle| angle as f32 / DEGREE as f32),
        latitude: ours.latitude.map(|angle| angle as f32 / DEGREE as f32),
        course_over_ground: ours.course.map(|tenths| f32::from(tenths) / 10.0),
        true_heading: ours.heading,
        timestamp: ours.second,
        maneuver_indicator: ours.manoeuvre.map(|kind| ManeuverIndicator::parse(kind as u8).unwrap()),
        raim: ours.raim,
        radio_status: RadioStatus::Sotdma(SotdmaMessage { sync_state, slot_timeout, sub_message }),
    }
}

fn their_voyage(sender: &Sender, ours: &Voyage) -> StaticAndVoyageRelatedData {
    StaticAndVoyageRelatedData {
        message_type: 5,
        repeat_indicator: sender.repeats,
        mmsi: sender.mmsi,
        ais_version: ours.version,
        imo_number: ours.imo_number,
        callsign: trimmed(&ours.call_sign),
        vessel_name: trimmed(&ours.name),
        ship_type: ShipType::parse(ours.ship_type),
        dimension_to_bow: ours.dimensions.bow,
        dimension_to_stern: ours.dimensions.stern,
        dimension_to_port: ours.dimensions.port.into(),
        dimension_to_starboard: ours.dimensions.starboard.into(),
        epfd_type: EpfdType::parse(ours.fixing_device),
        eta_month_utc: ours.arrival.month,
        eta_day_utc: ours.arrival.day,
        eta_hour_utc: ours.arrival.hour.unwrap_or(24),
        eta_minute_utc: ours.arrival.minute,
        draught: f32::from(ours.draught) / 10.0,
        destination: trimmed(&ours.destination),
        dte: u8::from(ours.lacks_terminal).into(),
    }
}

/// Both read the same message, and ours writes the bytes again.
#[track_caller]
fn agreed(bytes: &[u8]) -> Message {
    let ours = Message::decode_exact(bytes).unwrap();
    let converted = match &ours {
        Message::Position(kind, sender, position) => {
            AisMessage::PositionReport(their_position(*kind, sender, position))
        }
        Message::Voyage(sender, voyage) => AisMessage::StaticAndVoyageRelatedData(their_voyage(sender, voyage)),
    };
    assert_eq!(converted, parse(bytes).unwrap());
    assert_layout((), &ours, bytes);
    ours
}

fn position_in(letters: &str) -> (Sender, Position) {
    let Message::Position(1, sender, position) = agreed(&payload(letters)) else { panic!("{letters} is no message 1") };
    (sender, position)
}

#[test]
fn published_position_reports() {
    let (sender, ship) = position_in(UNDER_WAY);
    assert_eq!((sender.mmsi, ship.speed, ship.course, ship.heading), (265547250, Some(139), Some(404), Some(41)));
    assert_eq!(ship.slot, Slot::Time { hour: 17, minute: 21 });

    let (_, ship) = position_in(WITHOUT_HEADING);
    assert_eq!((ship.heading, ship.rate_of_turn, ship.slot), (None, None, Slot::Number(2, 506)));
    assert_eq!(ship.longitude, Some(-707_582 * (DEGREE / 10_000)));
}

#[test]
fn a_published_voyage() {
    let voyage = Voyage {
        version: 0,
        imo_number: 9134270,
        call_sign: text(b"3FOF8  "),
        name: text(b"EVER DIADEM         "),
        ship_type: 70,
        dimensions: Dimensions { bow: 225, stern: 70, port: 1, starboard: 31 },
        fixing_device: 1,
        arrival: Arrival { month: Some(5), day: Some(15), hour: Some(14), minute: Some(0) },
        draught: 122,
        destination: text(b"NEW YORK            "),
        lacks_terminal: false,
    };
    assert_eq!(agreed(&payload(EVER_DIADEM)), Message::Voyage(Sender { repeats: 0, mmsi: 351759000 }, voyage));
}

/// Random bytes, in which each field of `absent` is in one case of four the value that means none.
fn random(rng: &mut Rng, len: usize, absent: &[(usize, usize, u64)]) -> Vec<u8> {
    let mut bytes = Vec::from_iter((0..len).map(|_| rng.u8(..)));
    for &(start, width, value) in absent {
        if rng.u8(..4) == 0 {
            set_bits(&mut bytes, start, width, value);
        }
    }
    bytes
}

#[test]
fn random_position_reports_agree_with_the_crate() {
    let mut rng = Rng::with_seed(1);
    let absent =
        [(42, 8, 0x80), (50, 10, 1023), (61, 28, 0x679_1ac0), (89, 27, 0x341_2140), (116, 12, 3600), (128, 9, 511)];
    for _ in 0..1000 {
        let mut bytes = random(&mut rng, 21, &absent);
        set_bits(&mut bytes, 0, 6, rng.u64(1..=2));
        // The manoeuvre, and then the spare bits.
        set_bits(&mut bytes, 143, 5, rng.u64(..3) << 3);
        let timeout = rng.u64(..8);
        set_bits(&mut bytes, 151, 3, timeout);
        if timeout == 1 {
            set_bits(&mut bytes, 166, 2, 0);
        }
        agreed(&bytes);
    }
}

#[test]
fn random_voyages_agree_with_the_crate() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let mut bytes = random(&mut rng, 53, &[(274, 4, 0), (278, 5, 0), (283, 5, 24), (288, 6, 60)]);
        set_bits(&mut bytes, 0, 6, 5);
        set_bits(&mut bytes, 423, 1, 0);
        agreed(&bytes);
    }
}

#[test]
fn bad_messages_name_their_field_and_bit() {
    let changed = |start, width, value| {
        let mut bytes = payload(UNDER_WAY);
        set_bits(&mut bytes, start, width, value);
        Message::decode_exact(&bytes)
    };
    assert_malformed(changed(0, 6, 4), DecodeErrorKind::UnknownTag, "Message", (0, Some(0)));
    assert_malformed(changed(143, 2, 3), DecodeErrorKind::UnknownTag, "Message::Position.2.manoeuvre", (17, Some(7)));
    assert_eq!(changed(145, 3, 7), Message::decode_exact(&payload(UNDER_WAY)), "spare bits are ignored");

    // The first of the message's two sentences ends within the destination.
    let error = Message::decode(&payload(&EVER_DIADEM[..60])).unwrap_err();
    assert_eq!((error.kind(), error.needed()), (DecodeErrorKind::Incomplete, Some(8)), "{error}");
}

#[test]
fn headings_that_would_not_read_back_are_refused() {
    for (heading, kind) in [(511, EncodeErrorKind::Ambiguous), (512, EncodeErrorKind::OutOfRange)] {
        let (sender, ship) = position_in(UNDER_WAY);
        let message = Message::Position(1, sender, Position { heading: Some(heading), ..ship });
        assert_refused(&message, kind, "Message::Position.2.heading");
    }
}
