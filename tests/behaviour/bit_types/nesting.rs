//! `bits` types as fields and payloads.

use std::net::Ipv4Addr;

use super::{Eleven, Five, bottom, top};
use crate::support::*;

layouts! {
    #[wire(big)]
    struct Unseen(Eleven, Five, u8);

    #[wire(big)]
    struct Seen(#[wire(repr = u2)] u8, Eleven, Box<Eleven>, u16);

    #[wire(big)]
    struct Sandwich(Five, #[wire(repr = u3)] u8, #[wire(repr = u5)] u8, Eleven);

    #[wire(big)]
    struct Measured(#[wire(len = u12)] Five, #[wire(repr = u4)] u8);

    #[wire(big)]
    struct Aligned(#[wire(align_after = 1)] Five, Eleven, #[wire(align = 4)] u8);

    #[wire(bits, big, magic = b"M")]
    struct Anywhere {
        #[wire(repr = u3)]
        head: u8,
        #[wire(magic = b"\xa5", pad_after = 1)]
        number: u16,
        #[wire(little)]
        swapped: i16,
        #[wire(little, repr = u24)]
        three: u32,
        rest: (bool, f32, Ipv4Addr, [u8; 2]),
    }

    #[wire(bits, little, lsb_first)]
    struct Low(#[wire(repr = u3)] u8, u16, #[wire(pad = u2, repr = i4)] i8);

    #[wire(little, lsb_first)]
    struct Lows(Low, #[wire(repr = u6)] u8, Low);

    #[wire(bits, big, tag_type = u2)]
    enum Varied {
        Nothing,
        Short(Five),
        #[wire(tags = 2..)]
        Long(u8, Eleven, u8),
    }

    #[wire(bits, big)]
    struct Two(Varied, Varied);

    #[wire(big, tag_type = u5)]
    enum Tagged {
        Whole(Eleven),
        Split(#[wire(repr = u3)] u8),
    }

    #[wire(big)]
    struct Long(#[wire(repr = u1)] bool, #[wire(repr = u128)] u128, #[wire(repr = i70)] i128, #[wire(repr = u1)] bool);

    #[wire(bits, big)]
    struct Payload<'a>(#[wire(repr = u5)] u8, #[wire(len = u8)] &'a str);

    #[wire(big)]
    struct Headed<'a>(#[wire(repr = u3)] u8, Payload<'a>);

    #[wire(bits, big)]
    struct Pair<T>(T, T);

    #[wire(bits, big)]
    struct Chain(#[wire(repr = u2)] u8, #[wire(flag = u1)] Option<Box<Chain>>);

    #[wire(bits, big)]
    struct Golomb(#[wire(repr = exp_golomb)] u64, #[wire(repr = signed_exp_golomb)] i64);

    #[wire(big)]
    struct Enclosed(#[wire(len = u8)] Eleven, #[wire(len = leb128)] Five, #[wire(len_is = 1)] Five, u8);
}

#[test]
fn alone_it_is_filled_up() {
    both(Eleven(true, 0x155), &top("1 0101010101"));
    reads(&[0xaa, 0xbf], Eleven(true, 0x155));
    assert_eq!((Eleven::FIXED_LEN, Eleven(true, 0).encoded_len()), (Some(2), Ok(2)));
    both([Five(-1), Five(1)], &top("11111 00001"));
    both(Enclosed(Eleven(true, 1), Five(1), Five(2), 7), &[2, 0x80, 0x20, 1, 0x08, 0x10, 7]);
}

#[test]
fn it_joins_the_run_of_a_type_without_bits() {
    both(Unseen(Eleven(true, 3), Five(-2), 7), &top("1 0000000011 11110 00000111"));
    let seen = Seen(2, Eleven(false, 1), Eleven(true, 2).into(), 0x0102);
    both(seen, &top("10 0 0000000001 1 0000000010 00000001 00000010"));
    both(Sandwich(Five(1), 5, 17, Eleven(true, 1)), &top("00001 101 10001 1 0000000001"));
    both(Aligned(Five(1), Eleven(true, 1), 7), &top("00001000 1 0000000001 00000 00000000 00000111"));
    assert_eq!([Unseen::FIXED_LEN, Sandwich::FIXED_LEN, Aligned::FIXED_LEN], [Some(3), Some(3), Some(5)]);
}

#[test]
fn whole_bytes_fall_anywhere() {
    let rest = (true, -2.0, Ipv4Addr::new(1, 2, 3, 4), [5, 6]);
    let bytes = [0xa5, 1, 2, 0, 0xfe, 0xff, 3, 2, 1, 1, 0xc0, 0, 0, 0, 1, 2, 3, 4, 5, 6];
    let digits: String = bytes.iter().map(|byte: &u8| format!("{byte:08b}")).collect();
    let value = Anywhere { head: 5, number: 0x0102, swapped: -2, three: 0x01_0203, rest };
    both(value, &top(&format!("01001101 101 {digits}")));
}

#[test]
fn bits_flow_from_the_bottom() {
    let low = "110 1000000001000000 00 0111";
    both(Low(3, 0x0201, -2), &bottom(low));
    both(Lows(Low(3, 0x0201, -2), 1, Low(3, 0x0201, -2)), &bottom(&format!("{low} 100000 {low}")));
}

#[test]
fn variants_differ_in_width() {
    both(Two(Varied::Nothing, Varied::Short(Five(1))), &top("00 01 00001"));
    both(Two(Varied::Long(3, Eleven(true, 0), 0x81), Varied::Nothing), &top("11 1 0000000000 10000001 00"));
    both(Tagged::Whole(Eleven(true, 1)), &top("00000 1 0000000001"));
    both(Tagged::Split(5), &top("00001 101"));
}

#[test]
fn a_run_has_any_length() {
    let (wide, signed) = (0x0123_4567_89ab_cdef_fedc_ba98_7654_3210, "1".repeat(68));
    both(Long(true, wide, -3, false), &top(&format!("1 {wide:0128b} {signed}01 0")));
}

#[test]
fn text_is_borrowed_where_a_boundary_is_sure() {
    both(Headed(1, Payload(2, "hi")), b"\x22\x02hi");
}

#[test]
fn it_may_be_generic_or_recursive() {
    both(Pair(Pair(Five(1), Five(2)), Pair(Five(3), Five(4))), &top("00001 00010 00011 00100"));
    both(Pair(0x81u8, 0x18), &[0x81, 0x18]);
    both(Chain(1, Some(Chain(2, Some(Chain(3, None).into())).into())), &top("01 1 10 1 11 0"));
    assert_eq!(Chain::decode(&[0xff; 100]).unwrap_err().kind(), Read::TooDeep);
}

/// Tables 9-2 and 9-3 of H.264.
#[test]
fn exp_golomb_codes() {
    let codes = ["1", "010", "011", "00100", "00101", "00110", "00111", "0001000"];
    for ((number, code), signed) in (0..).zip(codes).zip([0, 1, -1, 2, -2, 3, -3, 4]) {
        both(Golomb(number, signed), &top(&code.repeat(2)));
    }
    let longest = "0".repeat(63) + &"1".repeat(64);
    both(Golomb(u64::MAX - 1, -i64::MAX), &top(&longest.repeat(2)));
    refused(Golomb(u64::MAX, 0), Write::OutOfRange, "Golomb.0");
    refused(Golomb(0, i64::MIN), Write::OutOfRange, "Golomb.1");
    malformed::<Golomb>(&[0; 8], Read::OutOfRange, "Golomb.0", 0);
}

#[test]
fn a_narrow_length_may_stand_before_a_bits_type() {
    both(Measured(Five(-11), 1), &top("000000000001 10101 000 0001"));
}
