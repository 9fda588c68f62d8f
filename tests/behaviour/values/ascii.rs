//! `ascii(...)`.

use protoenc::Checksum;

use crate::support::*;

#[test]
fn digits_fill_a_width() {
    const WIDTH: u8 = 4;
    layouts! {
        struct Fixed(#[wire(repr = ascii(width = 6))] i32, #[wire(repr = ascii(width = WIDTH, radix = 16))] u32);
        struct Byte(#[wire(repr = ascii(width = 3))] u8);
    }
    both(Fixed(42, 0xbeef), b"000042beef");
    both(Fixed(-99_999, 0), b"-999990000");
    reads(b"-00042BeEF", Fixed(-42, 0xbeef));
    assert_eq!(Fixed::FIXED_LEN, Some(10));
    for (decimal, hex, field) in [(1_000_000, 0, "Fixed.0"), (-100_000, 0, "Fixed.0"), (0, 0x1_0000, "Fixed.1")] {
        refused(Fixed(decimal, hex), Write::OutOfRange, field);
    }
    for (bytes, offset) in [(b" 42", 0), (b"+42", 0), (b"4-2", 1), (b"04a", 2)] {
        malformed::<Byte>(bytes, Read::InvalidValue, "Byte.0", offset);
    }
    malformed::<Byte>(b"256", Read::OutOfRange, "Byte.0", 0);
    malformed::<Byte>(b"-01", Read::OutOfRange, "Byte.0", 0);
}

#[test]
fn digits_agree_with_the_standard_library_at_every_length() {
    layouts! {
        struct Radixes(
            #[wire(repr = ascii(until = b" "))] u128,
            #[wire(repr = ascii(until = b" ", radix = 2))] u128,
            #[wire(repr = ascii(until = b" ", radix = 16))] u128,
            #[wire(repr = ascii(width = 43, radix = 8))] u128,
            #[wire(repr = ascii(until = b" "))] i128,
        );
    }
    let powers = (0..128).map(|power| 1 << power).chain((0..39).map(|power| 10_u128.pow(power)));
    for n in powers.flat_map(|n| [n - 1, n]).chain([u128::MAX]) {
        let signed = (n as i128).wrapping_neg();
        both(Radixes(n, n, n, n, signed), format!("{n} {n:b} {n:x} {n:043o}{signed} ").as_bytes());
    }
}

#[test]
fn terminated_digits_are_refused_from_their_first_wrong_byte() {
    const CRLF: &[u8] = b"\r\n";
    layouts! {
        struct Line(#[wire(repr = ascii(until = CRLF))] u128);
        struct Strict(#[wire(repr = ascii(until = b";"), canonical)] i8);
    }
    reads(b"007\r\n", Line(7));
    incomplete::<Line>(b"12", 2);
    incomplete::<Line>(b"12\r", 1);
    for (bytes, offset) in [(&b"\r\n"[..], 0), (b"-\r\n", 1), (b"1x", 1), (b"1\rx", 1)] {
        malformed::<Line>(bytes, Read::InvalidValue, "Line.0", offset);
    }
    malformed::<Line>(&[b'0'; 40], Read::OutOfRange, "Line.0", 0);
    malformed::<Line>(&[b'9'; 39], Read::OutOfRange, "Line.0", 0);
    malformed::<Strict>(b"07;", Read::NotCanonical, "Strict.0", 0);
    malformed::<Strict>(b"-0;", Read::NotCanonical, "Strict.0", 0);
}

/// The bytes are the examples of Redis's protocol specification.
#[test]
fn digits_are_lengths_counts_and_nulls() {
    layouts! {
        struct Bulk<'a>(#[wire(len = ascii(until = b"\r\n"), magic_after = b"\r\n")] &'a [u8]);
        #[wire(tag_type = u8)]
        enum Resp<'a> {
            #[wire(tag = b':')] Integer(#[wire(repr = ascii(until = b"\r\n"))] i64),
            #[wire(tag = b'$')] Bulk(#[wire(null = b"-1\r\n")] Option<Bulk<'a>>),
            #[wire(tag = b'*')] Array(#[wire(count = ascii(until = b"\r\n"), null = -1)] Option<Vec<Resp<'a>>>),
        }
    }
    let bulk = |text: &'static str| Resp::Bulk(Some(Bulk(text.as_bytes())));
    both(Resp::Integer(1000), b":1000\r\n");
    both(bulk(""), b"$0\r\n\r\n");
    both(Resp::Array(None), b"*-1\r\n");
    let array = Resp::Array(Some(vec![bulk("hello"), Resp::Bulk(None), bulk("world")]));
    both(array, b"*3\r\n$5\r\nhello\r\n$-1\r\n$5\r\nworld\r\n");
    malformed::<Resp>(b"$-2\r\n", Read::InvalidLength, "Resp::Bulk.0", 1);
}

/// The first is from Git's documentation of pkt-lines, the second the usual example of an NMEA sentence.
#[test]
fn digits_are_tags_and_computed_fields() {
    struct Xor(u8);
    impl<C> Checksum<C> for Xor {
        type Value = u8;

        fn new(_: C) -> Self {
            Self(0)
        }

        fn update(&mut self, bytes: &[u8]) {
            self.0 = bytes.iter().fold(self.0, |sum, byte| sum ^ byte);
        }

        fn finish(self) -> u8 {
            self.0
        }
    }
    layouts! {
        struct PktLine<'a>(#[wire(len = ascii(width = 4, radix = 16), includes_self)] &'a str);
        #[wire(magic = b"$")]
        struct Sentence<'a>(
            #[wire(rest, magic_after = b"*")] &'a str,
            #[wire(checksum = Xor, over = 0, repr = ascii(width = 2, radix = 16))] Computed,
        );
        #[wire(tag_type = ascii(width = 3), len = ascii(until = b":"))]
        enum Status { #[wire(tag = 200)] Fine(u8), #[wire(other)] Other(u16) }
        struct Apart<'a>(#[wire(len_of = .., repr = ascii(width = 2))] Computed, u8, &'a str);
    }
    both(PktLine("foobar\n"), b"000bfoobar\n");
    let text = "GPGGA,123519,4807.038,N,01131.000,E,1,08,0.9,545.4,M,46.9,M,,";
    both_open(Sentence(text, Computed), format!("${text}*47").as_bytes());
    malformed::<Sentence>(b"$A*40", Read::WrongChecksum, "Sentence.1", 3);
    both(Status::Fine(b'x'), b"2001:x");
    both(Status::Other(4), b"0040:");
    both(Apart(Computed, b'-', "abc"), b"06-abc");
}

#[test]
fn fields_can_be_aligned_inside_a_length_of_so_many_digits() {
    layouts! {
        #[wire(len = ascii(width = 2))] struct Whole(u8, #[wire(align = 4)] u8);
        struct Field(#[wire(len = ascii(width = 1), each(align = 2))] Vec<u8>);
    }
    both(Whole(7, 8), b"03\x07\0\x08");
    both(Field(vec![7, 8]), b"4\0\x07\0\x08");
}
