//! One of MySQL's length-encoded integers into a slice, beside hand-written code with one bounds check.

use std::ops::RangeInclusive;

use protoenc::WireEncode;
use protoenc_benches::{Contest, Encoders, Entry, Plan, Scratch};

use super::data::{self, ROWS};
use super::outputs::to_slice;

pub const PLANS: &[Plan] = &[
    ("encode/lenenc_3", || contest("one `lenenc` of 3 bytes, into a slice", 251..=0xffff)),
    ("encode/lenenc_9", || contest("one `lenenc` of 9 bytes, into a slice", 1 << 24..=u64::MAX)),
];

#[derive(WireEncode)]
struct Lenenc(#[wire(repr = lenenc)] u64);

fn contest(title: &str, range: RangeInclusive<u64>) -> Contest {
    let mut rng = data::rng();
    let values = Vec::from_iter((0..ROWS).map(|_| rng.u64(range.clone())));
    Encoders::new(title)
        .with(Entry::PROTOENC, values.iter().copied().map(Lenenc), to_slice)
        .with(Entry::baseline("by hand, one check").floor(0.95), values, by_hand)
        .finish()
}

#[inline(never)]
fn by_hand(value: &u64, out: &mut Scratch) {
    #[inline(always)]
    fn put<const N: usize>(space: &mut [u8], first: u8, value: u64) -> usize {
        let space = &mut space[..1 + N];
        space[0] = first;
        space[1..].copy_from_slice(&value.to_le_bytes()[..N]);
        1 + N
    }
    out.len = match *value {
        value @ ..251 => put::<0>(&mut out.space, value as u8, value),
        value @ 251..0x1_0000 => put::<2>(&mut out.space, 0xfc, value),
        value @ 0x1_0000..0x100_0000 => put::<3>(&mut out.space, 0xfd, value),
        value => put::<8>(&mut out.space, 0xfe, value),
    };
}
