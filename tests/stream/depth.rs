//! `max_depth` and `max_stack` reach every decode that a reader or a codec makes.

use bytes::BytesMut;
use protoenc::io::MessageReader;
use protoenc::tokio::{FrameCodec, WireCodec};
use protoenc::{DecodeErrorKind, WireDecode};
use tokio_util::codec::Decoder;

use crate::messages::cause;

#[derive(WireDecode, Debug)]
struct Tree(#[wire(count = u8)] Vec<Tree>);

impl Tree {
    fn depth(&self) -> usize {
        1 + self.0.first().map_or(0, Self::depth)
    }
}

fn nested(depth: usize) -> BytesMut {
    std::iter::repeat_n(1, depth - 1).chain([0]).collect()
}

/// The depth that each of the four ways to read finds, or its error.
fn read(mut bytes: BytesMut, max_depth: u32, max_stack: usize) -> [std::io::Result<usize>; 4] {
    let reader = || MessageReader::new(&bytes[..]).max_depth(max_depth).max_stack(max_stack).max_len(1000);
    let mut owned = WireCodec::<Tree>::new().max_stack(max_stack).max_depth(max_depth).clone();
    let mut frames = FrameCodec::<Tree>::new().max_depth(max_depth).max_stack(max_stack);
    [
        reader().read::<Tree>().map(|tree| tree.unwrap().depth()),
        reader().read_borrowed::<Tree>().map(|tree| tree.unwrap().depth()),
        owned.decode_eof(&mut bytes.clone()).map(|tree| tree.unwrap().depth()),
        frames.decode_eof(&mut bytes).map(|frame| frame.unwrap().message().unwrap().depth()),
    ]
}

#[test]
fn the_limits_can_be_lowered() {
    assert_eq!(read(nested(3), 3, 1 << 20).map(Result::unwrap), [3; 4]);
    for result in read(nested(4), 3, 1 << 20).into_iter().chain(read(nested(100), 128, 1000)) {
        cause(&result.unwrap_err(), DecodeErrorKind::TooDeep);
    }
}

#[test]
fn the_depth_can_be_raised() {
    cause(&MessageReader::new(&nested(140)[..]).read::<Tree>().unwrap_err(), DecodeErrorKind::TooDeep);
    assert_eq!(read(nested(140), 140, 1 << 20).map(Result::unwrap), [140; 4]);
    for result in read(nested(140).split_to(139), 140, 1 << 20) {
        cause(&result.unwrap_err(), DecodeErrorKind::Incomplete);
    }
}
