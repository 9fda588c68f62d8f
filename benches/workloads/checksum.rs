//! The Internet checksum of RFC 1071 over a full Ethernet payload.

use etherparse::checksum::Sum16BitWords;
use protoenc::InternetChecksum;
use protoenc_benches::{Contest, Decoders, Entry, Plan};

use super::data;

pub const PLANS: &[Plan] = &[("decode/checksum", contest)];

/// Few enough packets to stay in the first-level cache, where the sum is all that takes time.
fn contest() -> Contest {
    let mut rng = data::rng();
    let packets = (0..16).map(|_| Vec::from_iter((0..1500).map(|_| rng.u8(..))));
    Decoders::new("Internet checksum of 1,500 bytes", packets, |packet, out: &mut Vec<u8>| out.extend(packet))
        .with(Entry::PROTOENC, with_protoenc)
        .with(Entry::peer("internet-checksum"), with_internet_checksum)
        .with(Entry::peer("etherparse"), with_etherparse)
        .with(Entry::peer("smoltcp"), with_smoltcp)
        .finish()
}

#[inline(never)]
fn with_protoenc(bytes: &[u8]) -> u64 {
    let mut sum = InternetChecksum::new();
    sum.update(bytes);
    sum.finish().into()
}

#[inline(never)]
fn with_internet_checksum(bytes: &[u8]) -> u64 {
    u16::from_be_bytes(internet_checksum::checksum(bytes)).into()
}

#[inline(never)]
fn with_etherparse(bytes: &[u8]) -> u64 {
    Sum16BitWords::new().add_slice(bytes).ones_complement().to_be().into()
}

#[inline(never)]
fn with_smoltcp(bytes: &[u8]) -> u64 {
    (!smoltcp::wire::checksum::data(bytes)).into()
}
