//! H.264 sequence parameter sets, whose fields vary in width. Each library reads into types of its own.

#[path = "../../conformance/deku/proofs/h264"]
mod h264 {
    pub mod layout;
    pub mod peer;
    pub mod random;
}

use std::hint::black_box;

use h264::layout::Sps;
use h264::{peer, random};
use h264_reader::nal::WritableNal;
use h264_reader::nal::sps::SeqParameterSet;
use h264_reader::rbsp::{BitReader, BitWriter};
use protoenc::WireDecode;
use protoenc_benches::{Contest, Decoders, Encoders, Entry, Plan};

use super::data::{self, ROWS, sum};
use super::outputs::to_warm;

pub const PLANS: &[Plan] = &[
    ("encode/sps", encode),
    ("decode/sps", || decode(TITLE, u32::MAX)),
    ("decode/sps_matrices", || decode("H.264 SPS with scaling matrices", 1)),
];

const TITLE: &str = "H.264 SPS";

const PEER: Entry = Entry::peer("h264-reader");

fn sets(matrix_odds: u32) -> impl Iterator<Item = Sps> {
    let mut rng = data::rng();
    (0..ROWS).map(move |_| random::sps(&mut rng, matrix_odds))
}

fn their_sets(matrix_odds: u32) -> impl Iterator<Item = SeqParameterSet> {
    sets(matrix_odds).map(|sps| peer::sps(&sps))
}

fn encode() -> Contest {
    Encoders::new(TITLE)
        .with(Entry::PROTOENC, sets(u32::MAX), to_warm)
        .with(PEER, their_sets(u32::MAX), write_with_peer)
        .finish()
}

fn decode(title: &str, matrix_odds: u32) -> Contest {
    Decoders::new(title, their_sets(matrix_odds), write_with_peer)
        .with(Entry::PROTOENC, read_with_protoenc)
        .with(PEER, read_with_peer)
        .finish()
}

#[inline(never)]
fn write_with_peer(sps: &SeqParameterSet, out: &mut Vec<u8>) {
    sps.write_bits(&mut BitWriter::new(out)).unwrap();
}

// `black_box` has every field stored. The proof of this layout compares them all.

#[inline(never)]
fn read_with_protoenc(bytes: &[u8]) -> u64 {
    let sps = Sps::decode_exact(bytes).unwrap();
    let restriction = black_box(&sps).vui_parameters.as_ref().and_then(|vui| vui.bitstream_restriction.as_ref());
    sum!(sps.pic_width_in_mbs_minus1, restriction.map_or(0, |it| it.max_dec_frame_buffering))
}

#[inline(never)]
fn read_with_peer(bytes: &[u8]) -> u64 {
    let sps = SeqParameterSet::from_bits(BitReader::new(bytes)).unwrap();
    let restriction = black_box(&sps).vui_parameters.as_ref().and_then(|vui| vui.bitstream_restrictions.as_ref());
    sum!(sps.pic_width_in_mbs_minus1, restriction.map_or(0, |it| it.max_dec_frame_buffering))
}
