//! H.264's sequence parameter set, against h264-reader, which both reads and writes it.

mod layout;
mod peer;
mod random;

use fastrand::Rng;
use h264_reader::nal::WritableNal;
use h264_reader::nal::sps::SeqParameterSet;
use h264_reader::rbsp::{BitReader, BitWriter};
use layout::*;
use protoenc::{DecodeErrorKind, EncodeErrorKind, WireDecode};

use crate::support::{assert_layout, assert_malformed, assert_refused, binary, hex};

// Both are from h264-reader's tests. The second is a Dahua camera's.
const SMALL: &str = "64 00 0a ac 72 84 44 26 84 00 00 00 04 00 00 00 ca 3c 48 96 11 80";
const CAMERA: &str =
    "64 00 16 ac 1b 1a 80 b0 3d ff ff 00 28 00 21 6e 0c 0c 0c 80 00 01 f4 00 00 27 10 74 30 07 d0 00 07
                      a1 25 de 5c 68 60 0f a0 00 0f 42 4b bc b8 50";

#[test]
fn published_parameter_sets() {
    for (bytes, size) in [(hex(SMALL), (64, 64)), (hex(CAMERA), (704, 480))] {
        let ours = Sps::decode_exact(&bytes).unwrap();
        assert_eq!((16 * (ours.pic_width_in_mbs_minus1 + 1), 16 * (ours.pic_height_in_map_units_minus1 + 1)), size);
        assert_eq!(peer::sps(&ours), SeqParameterSet::from_bits(BitReader::new(&*bytes)).unwrap());
        assert_layout((), &ours, &bytes);
    }
}

#[test]
fn random_parameter_sets_agree_with_h264_reader() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let (ours, mut bytes) = (random::sps(&mut rng, 5), Vec::new());
        let theirs = peer::sps(&ours);
        theirs.write_bits(&mut BitWriter::new(&mut bytes)).unwrap();
        assert_layout((), &ours, &bytes);
        assert_eq!(SeqParameterSet::from_bits(BitReader::new(&*bytes)).unwrap(), theirs);
    }
}

/// Whatever h264-reader accepts of a damaged set, ours reads as the same value.
#[test]
fn flipped_bits_are_read_alike() {
    let (original, mut compared) = (hex(SMALL), 0);
    for position in 0..8 * original.len() {
        let mut bytes = original.clone();
        bytes[position / 8] ^= 0x80 >> (position % 8);
        let ours = Sps::decode(&bytes);
        if let Ok(theirs) = SeqParameterSet::from_bits(BitReader::new(&*bytes)) {
            assert_eq!(peer::sps(&ours.unwrap().0), theirs, "bit {position}");
            compared += 1;
        }
    }
    assert!(compared >= 64, "the two numbers of the timing alone have 64 bits, but {compared} were compared");
}

#[test]
fn bad_parameter_sets_name_their_field_and_bit() {
    use DecodeErrorKind::*;
    let decode = |profile, bits: &str| Sps::decode_exact(&[&[profile, 0, 30][..], &binary(bits), &[0xff; 8]].concat());
    assert_malformed(decode(100, "1 00101"), UnknownTag, "Sps.chroma.chroma_format_idc", (3, Some(1)));
    assert_malformed(decode(66, "1 1 00100"), UnknownTag, "Sps.pic_order_cnt", (3, Some(2)));
    // 256, in a byte and then as a count.
    assert_malformed(decode(66, "1 00000000100000001"), OutOfRange, "Sps.log2_max_frame_num_minus4", (3, Some(1)));
    let path = "Sps.pic_order_cnt::Cyclic.offset_for_ref_frame";
    assert_malformed(decode(66, "1 1 010 0 1 1 00000000100000001"), TooLong, path, (4, Some(0)));
    // The second difference of the third list is 128.
    let path = "Sps.chroma.seq_scaling_matrix[2].more.delta_scale";
    assert_malformed(decode(100, "1 010 1 1 0 1 0 0 1 1 00000000100000000"), OutOfRange, path, (4, Some(4)));
    assert_malformed(decode(66, &format!("1 1 011 {:080}", 0)), OutOfRange, "Sps.max_num_ref_frames", (3, Some(5)));
    assert_malformed(decode(66, "1 1 011 1 0 1 1 1 0 0 0 0"), Mismatch, "Sps.rbsp_stop_one_bit", (4, Some(5)));
}

#[test]
fn values_that_the_syntax_cannot_hold_are_refused() {
    let camera = || Sps::decode_exact(&hex(CAMERA)).unwrap();
    assert_refused(&Sps { profile_idc: 66, ..camera() }, EncodeErrorKind::Mismatch, "Sps.chroma");

    let mut sps = camera();
    sps.vui_parameters.as_mut().unwrap().nal_hrd_parameters.as_mut().unwrap().schedules.clear();
    assert_refused(&sps, EncodeErrorKind::TooShort, "Sps.vui_parameters.nal_hrd_parameters.cpb_cnt_minus1");
}
