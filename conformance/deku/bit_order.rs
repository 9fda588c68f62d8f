//! A field of 4 bits and one of 12, in each of deku's byte and bit orders.

use deku::{DekuContainerRead, DekuContainerWrite, DekuRead, DekuWrite};
use protoenc::{WireDecode, WireEncode};

/// Declares deku's type, and a test that `$ours` reads the same two numbers and writes the same bytes.
macro_rules! recipe {
    ($name:ident, $endian:tt, $bit_order:tt, $example:expr, $ours:pat => $numbers:expr) => {
        #[test]
        fn $name() {
            #[derive(DekuRead, DekuWrite)]
            #[deku(endian = $endian, bit_order = $bit_order)]
            struct Theirs(#[deku(bits = 4)] u8, #[deku(bits = 12)] u16);

            let (_, example) = Theirs::from_bytes((&[0x12, 0x34], 0)).unwrap();
            assert_eq!((example.0, example.1), $example);
            for bytes in (0..=u16::MAX).step_by(7).map(u16::to_be_bytes) {
                let (_, theirs) = Theirs::from_bytes((&bytes, 0)).unwrap();
                let ours @ $ours = WireDecode::decode_exact(&bytes).unwrap();
                assert_eq!($numbers, (theirs.0, theirs.1), "{bytes:02x?}");
                assert_eq!(ours.encode_to_vec().unwrap(), bytes);
                // With `big` and `lsb`, deku reads numbers that are too wide for it to write again.
                if ($endian, $bit_order) != ("big", "lsb") {
                    assert_eq!(theirs.to_bytes().unwrap(), bytes);
                }
            }
        }
    };
}

#[derive(WireEncode, WireDecode, Clone, Copy)]
#[wire(big)]
struct BigMsb(#[wire(repr = u4)] u8, #[wire(repr = u12)] u16);

#[derive(WireEncode, WireDecode, Clone, Copy)]
#[wire(little, lsb_first)]
struct LittleLsb(#[wire(repr = u4)] u8, #[wire(repr = u12)] u16);

#[derive(WireEncode, WireDecode, Clone, Copy)]
#[wire(big)]
struct LittleMsb(#[wire(repr = u4)] u8, #[wire(repr = u8)] u16, #[wire(repr = u4)] u16);

#[derive(WireEncode, WireDecode, Clone, Copy)]
#[wire(little, lsb_first)]
struct BigLsb(#[wire(repr = u4)] u8, #[wire(repr = u8)] u16, #[wire(repr = u4)] u16);

recipe!(big_msb, "big", "msb", (1, 0x234), BigMsb(a, b) => (a, b));
recipe!(little_lsb, "little", "lsb", (2, 0x341), LittleLsb(a, b) => (a, b));
recipe!(little_msb, "little", "msb", (1, 0x423), LittleMsb(a, low, high) => (a, (high << 8) | low));
recipe!(big_lsb, "big", "lsb", (2, 0x4103), BigLsb(a, high, low) => (a, (high << 8) | low));

#[test]
fn the_same_words_give_other_numbers_in_the_mixed_orders() {
    #[derive(WireDecode, Debug, PartialEq)]
    #[wire(little)]
    struct Little(#[wire(repr = u4)] u8, #[wire(repr = u12)] u16);

    #[derive(WireDecode, Debug, PartialEq)]
    #[wire(big, lsb_first)]
    struct Big(#[wire(repr = u4)] u8, #[wire(repr = u12)] u16);

    assert_eq!(Little::decode_exact(&[0x12, 0x34]), Ok(Little(3, 0x412)));
    assert_eq!(Big::decode_exact(&[0x12, 0x34]), Ok(Big(4, 0x123)));
}
