//! The SQL types. The conformance tests compare many more values with a real server's.

mod conversions;
mod refusals;

use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::str::FromStr;

use protoenc::WireEncode;
use protoenc_postgres::*;

use crate::support::EncodeTwice;

/// The size of a row of one value, without that value.
const ROW_HEADER: usize = 11;

fn unhex(hex: &str) -> Vec<u8> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

/// `text` and `hex` are what PostgreSQL 18 sent.
#[track_caller]
fn assert_sent<T>(value: T, text: &str, hex: &str)
where
    T: EncodeValue<Text> + EncodeValue<Binary> + for<'de> DecodeValue<'de, Text> + for<'de> DecodeValue<'de, Binary>,
    T: Debug + Display + PartialEq + FromStr<Err = ValueError>,
{
    let (text_row, binary_row, binary) = (TextRow::new([&value]), BinaryRow::new([&value]), unhex(hex));
    assert_eq!(Str::from_bytes(&text_row.encode_twice().unwrap()[ROW_HEADER..]), Str::from(text));
    assert_eq!(binary_row.encode_twice().unwrap()[ROW_HEADER..], binary);
    assert_eq!(<T as DecodeValue<Text>>::decode_value(text.as_bytes()).as_ref(), Ok(&value));
    assert_eq!(<T as DecodeValue<Binary>>::decode_value(&binary).as_ref(), Ok(&value));
    assert_eq!((value.to_string().as_str(), text.parse().as_ref()), (text, Ok(&value)));

    let mut out = Vec::with_capacity(1000);
    let heap = allocation_counter::measure(|| {
        text_row.encoded_len().and(binary_row.encoded_len()).unwrap();
        text_row.encode(&mut out).and(binary_row.encode(&mut out)).unwrap();
    });
    assert_eq!(heap.count_total, 0);
}

#[test]
fn dates_and_times_are_as_the_server_sends_them() {
    assert_sent(Date::from_ymd(2024, 2, 29).unwrap(), "2024-02-29", "00002279");
    assert_sent(Date::from_ymd(0, 12, 31).unwrap(), "0001-12-31 BC", "fff4dbf8");
    assert_sent(Date::MIN, "4714-11-24 BC", "ffda97a7");
    assert_sent(Date::MAX, "5874897-12-31", "7fda970c");
    assert_sent(Date::NEG_INFINITY, "-infinity", "80000000");
    assert_sent(Time::from_micros(10).unwrap(), "00:00:00.00001", "000000000000000a");
    assert_sent(Time::MAX, "24:00:00", "000000141dd76000");
    assert_sent(Timestamp::from_unix(946_684_799, 999_999).unwrap(), "1999-12-31 23:59:59.999999", "ffffffffffffffff");
    assert_sent(Timestamp::MAX, "294276-12-31 23:59:59.999999", "7fffff5bb3b29fff");
    assert_sent(Timestamp::INFINITY, "infinity", "7fffffffffffffff");
    assert_sent(Timestamptz::from_unix_micros(0).unwrap(), "1970-01-01 00:00:00+00", "fffca2fec4c82000");
    let (ides, noon) = (Date::from_ymd(-43, 3, 15).unwrap(), Time::from_hms_micro(12, 0, 0, 500_000).unwrap());
    assert_sent(Timestamptz::from_date_time(ides, noon).unwrap(), "0044-03-15 12:00:00.5+00 BC", "ff1af9e8fb4e7120");
}

#[test]
fn intervals_are_as_the_server_sends_them() {
    let mixed = Interval::new(-13, 1, -360_000_250_000);
    assert_sent(mixed, "-1 years -1 mons +1 day -100:00:00.25", "ffffffac2e501f7000000001fffffff3");
    assert_sent(Interval::new(1, -1, 1_000_000), "1 mon -1 days +00:00:01", "00000000000f4240ffffffff00000001");
    assert_sent(Interval::default(), "00:00:00", "00000000000000000000000000000000");
    assert_sent(Interval::new(0, 0, i64::MIN), "-2562047788:00:54.775808", "80000000000000000000000000000000");
    assert_sent(Interval::INFINITY, "infinity", "7fffffffffffffff7fffffff7fffffff");
    assert_sent(Interval::NEG_INFINITY, "-infinity", "80000000000000008000000080000000");
}

#[test]
fn numerics_are_as_the_server_sends_them() {
    assert_sent(Numeric::new(0, 2), "0.00", "0000000000000002");
    assert_sent(Numeric::new(-12_345_678, 3), "-12345.678", "0003000140000003000109291a7c");
    assert_sent(Numeric::new(1, -20), "100000000000000000000", "00010005000000000001");
    assert_sent(Numeric::new(1, 20), "0.00000000000000000001", "0001fffb000000140001");
    assert_sent::<Numeric>(
        "12345678901234567890123456789012345678901234560e-2".parse().unwrap(),
        "123456789012345678901234567890123456789012345.60",
        "000d000b00000002000109291a85007b11d722c509291a85007b11d722c509291770",
    );
    assert_sent(Numeric::NAN, "NaN", "00000000c0000000");
    assert_sent(Numeric::INFINITY, "Infinity", "00000000d0000020");
    assert_sent(Numeric::NEG_INFINITY, "-Infinity", "00000000f0000020");
}

#[test]
fn addresses_and_documents_are_as_the_server_sends_them() {
    let id = Uuid(0xa0eebc99_9c0b_4ef8_bb6d_6bb9bd380a11_u128.to_be_bytes());
    assert_sent(id, "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "a0eebc999c0b4ef8bb6d6bb9bd380a11");
    let v6 = |groups: [u16; 8], len| Inet::new(groups.into(), len).unwrap();
    assert_sent(Inet::new([10, 0, 0, 1].into(), 8).unwrap(), "10.0.0.1/8", "020800040a000001");
    assert_sent(v6([0, 0, 0, 0, 0, 0, 0x102, 0x304], 128), "::1.2.3.4", "0380001000000000000000000000000001020304");
    let mapped = v6([0, 0, 0, 0, 0, 0xffff, 0x102, 0x304], 96);
    assert_sent(mapped, "::ffff:1.2.3.4/96", "0360001000000000000000000000ffff01020304");
    assert_sent(v6([1, 0, 0, 2, 0, 0, 3, 0], 128), "1::2:0:0:3:0", "0380001000010000000000020000000000030000");
    assert_sent(Json("[1,  2]".to_owned()), "[1,  2]", "5b312c2020325d");
    assert_sent(Jsonb("[1, 2]".to_owned()), "[1, 2]", "015b312c20325d");
}

#[test]
fn constructors_and_accessors_stop_at_the_ends_of_the_range() {
    for days in [i64::MIN, -2_440_589, 2_145_042_906, i64::MAX] {
        assert_eq!(Date::from_unix_days(days), None);
    }
    assert_eq!(
        [Time::from_micros(-1), Time::from_hms_micro(24, 0, 0, 1), Time::from_hms_micro(1, 60, 0, 0)],
        [None; 3]
    );
    for (seconds, micros) in [(i64::MIN, 0), (-210_866_803_201, 999_999), (0, 1_000_000), (9_224_318_016_000, 0)] {
        assert_eq!(Timestamp::from_unix(seconds, micros), None);
    }
    assert_eq!([i64::MIN, -210_866_803_200_000_001].map(Timestamp::from_unix_micros), [None; 2]);
    assert_eq!(Timestamp::from_unix_micros(i64::MAX).and_then(Timestamp::unix_micros), Some(i64::MAX));
    assert_eq!(
        [Date::MAX, Date::INFINITY, Date::NEG_INFINITY].map(|date| Timestamp::from_date_time(date, Time::MIN)),
        [None; 3]
    );
    assert_eq!([Timestamp::MAX, Timestamp::NEG_INFINITY].map(Timestamp::unix_micros), [None; 2]);
    assert_eq!((Date::INFINITY.ymd(), Timestamp::INFINITY.unix(), Timestamp::INFINITY.date_time()), (None, None, None));
    assert_eq!([i32::MIN, -57_600, 57_600].map(|seconds| Timestamptz::MAX.at_offset(seconds)), [None; 3]);
    assert_eq!(Inet::new([0; 4].into(), 33), None);
}

#[test]
fn a_zone_applies_only_to_text_without_an_offset() {
    let summer = |local: Timestamp| if local.date_time().unwrap().0.ymd().unwrap().1 == 7 { 7200 } else { 3600 };
    let read = |text| Timestamptz::parse_in_zone(text, summer).unwrap().to_string();
    assert_eq!(read("2024-07-01 12:00"), "2024-07-01 10:00:00+00");
    assert_eq!(read("2024-01-01 12:00"), "2024-01-01 11:00:00+00");
    assert_eq!(read("2024-07-01 12:00Z"), "2024-07-01 12:00:00+00");
}

#[test]
fn numerics_are_equal_if_they_print_the_same() {
    let parse = |text: &str| text.parse::<Numeric>().unwrap();
    let same = [Numeric::new(1, -40), Numeric::new(1000, -37), parse(&format!("1{:040}", 0))];
    assert_eq!(HashSet::from(same).len(), 1);
    assert_eq!(parse("-0.0"), Numeric::new(0, 1));
    assert_ne!(parse("1.5"), parse("1.50"));

    assert_eq!(
        [-2, -1, 3, 38].map(|scale| parse("-120.00").to_unscaled(scale)),
        [None, Some(-12), Some(-120_000), None]
    );
    assert_eq!([Numeric::NAN.to_unscaled(0), parse("0.00").to_unscaled(i16::MAX)], [None, Some(0)]);
    assert_eq!(["-0.1", "1e400", "-inf"].map(|text| parse(text).to_f64()), [-0.1, f64::INFINITY, f64::NEG_INFINITY]);
}

#[test]
fn a_huge_exponent_takes_no_huge_memory() {
    for text in ["1e131071", "1e-16383", "123456789012345678901234567890123456789012e131000"] {
        assert!(allocation_counter::measure(|| drop(text.parse::<Numeric>().unwrap())).bytes_total < 32, "{text}");
    }
}

#[test]
fn display_pads_and_never_cuts() {
    assert_eq!(
        format!("{:>6}|{:.1}|{:?}", Numeric::new(15, 1), Numeric::new(125, 2), Time::MAX),
        "   1.5|1.25|Time(24:00:00)"
    );
}
