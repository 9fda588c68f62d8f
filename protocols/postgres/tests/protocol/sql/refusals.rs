//! What is refused, and with which words.

use super::*;

#[track_caller]
fn assert_refused<T: FromStr<Err = ValueError> + Debug>(message: &str, texts: &[&str]) {
    for text in texts {
        let error = text.parse::<T>().expect_err(text).to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn bad_moments() {
    assert_refused::<Date>(
        "not a `date`",
        &["", "today", "24-01-02", "01/02/2024", "2024-01-02-01", "2024-01-02 BC BC"],
    );
    assert_refused::<Date>("no such date", &["0000-01-01", "1900-02-29", "2024-13-01", "99999999999999999999-01-01"]);
    assert_refused::<Date>("out of range for `date`", &["4714-11-23 BC", "5874898-01-01"]);
    assert_refused::<Time>("not a `time`", &["10", "10:00.5", "10:00:00.", "10:00 PM", "infinity"]);
    assert_refused::<Time>("no such time", &["24:00:00.000001", "23:59:60", "10:60"]);
    assert_refused::<Timestamp>("fraction of a nanosecond", &["2024-01-02 10:00:00.0000000001"]);
    assert_refused::<Timestamp>("out of range for `timestamp`", &["294276-12-31 24:00", "2000000000-01-01"]);
    assert_refused::<Timestamptz>("out of range for `timestamptz`", &["4714-11-24 00:00+01 BC"]);
    assert_refused::<Timestamptz>("offset from UTC", &["2024-01-02 10:00+16", "2024-01-02 10:00-01:60"]);
    assert_refused::<Timestamptz>("not a `timestamptz`", &["2024-01-02 10:00 CET", "2024-01-02 10:00Z +01"]);
}

#[test]
fn bad_intervals() {
    assert_refused::<Interval>(
        "not an `interval`",
        &["", "P", "@", "1 2", "day", "1:60", "1-12", "P1H", "-P1D", "P1.2M"],
    );
    assert_refused::<Interval>("a unit twice", &["1 day 1 day", "1 hour 1:00", "P1D1D"]);
    assert_refused::<Interval>("whole number of microseconds", &["0.5 us", "PT0.0000001S"]);
    assert_refused::<Interval>("whole number of months", &["0.1 years"]);
    assert_refused::<Interval>("give each field a sign", &["-1 2:00:00"]);
    let large =
        ["2147483648 days", "178956970 years 8 mons", "2562047788:00:54.775808", "99999999999999999999999 mils"];
    assert_refused::<Interval>("out of range", &large);
}

#[test]
fn bad_numbers_addresses_and_documents() {
    assert_refused::<Numeric>("not a `numeric`", &["", ".", "1e", "-nan", "1_000", "0x10", "1 1"]);
    assert_refused::<Numeric>("at most", &["1e131072", "1e-16384", "0e-16384", "1e99999999999999999999"]);
    assert_refused::<Uuid>("not a `uuid`", &["a0eebc99", "{a0eebc999c0b4ef8bb6d6bb9bd380a11"]);
    assert_refused::<Inet>("not an `inet`", &["10/8", "1.2.3.4/", "1.2.3.4/+8", "::1%eth0"]);
    assert_refused::<Inet>("prefix is longer", &["1.2.3.4/33", "::/129", "::/256"]);
    assert_refused::<Json>("not JSON", &["", "[1,]", "{1:2}", "[}", "01", "\"\n\"", "1 1", &"[".repeat(100_000)]);
    assert_refused::<Jsonb>("surrogate", &[r#""\ud800""#, r#""\udc00""#]);
    assert_refused::<Jsonb>("at most", &["[1e131072]"]);
}

#[test]
fn bad_binary_values() {
    fn error<T: for<'de> DecodeValue<'de, Binary> + Debug>(hex: &str) -> String {
        T::decode_value(&unhex(hex)).unwrap_err().to_string()
    }
    for (error, message) in [
        (error::<Date>("7fda970d"), "out of range for `date`"),
        (error::<Time>("000000141dd76001"), "out of range for `time`"),
        (error::<Timestamp>("7fffff5bb3b2a000"), "out of range for `timestamp`"),
        (error::<Interval>("00"), "size of `interval`"),
        (error::<Numeric>("ffff000000000000"), "count of digits"),
        (error::<Numeric>("00010000000000002710"), "over 9999"),
        (error::<Numeric>("0001ffff0000000104b0"), "more digits behind the point than its scale"),
        (error::<Inet>("0221000401020304"), "prefix is longer"),
        (error::<Jsonb>("0231"), "version"),
    ] {
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_scale_that_the_server_lacks_is_not_encoded() {
    let row = [Numeric::new(1, 16_384)];
    for error in [TextRow::new(&row[..]).encode_twice(), BinaryRow::new(&row[..]).encode_twice()] {
        assert!(error.unwrap_err().to_string().contains("16383 behind it"));
    }
}
