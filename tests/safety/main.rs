//! The unsafe core against safe code that behaves badly. `.ci/memcheck` runs these under valgrind, which also sees
//! the overruns and uninitialised bytes that an assertion cannot.

mod copies;
mod fickle;
mod readers;
mod vectors;
mod writers;

use bytes::BytesMut;
use protoenc::{EncodeError, WireEncode};

const OLD: &[u8] = b"old";

/// Encodes a fresh value to each kind of output. Each must give the same bytes, or the same error and keep its contents.
#[track_caller]
fn encode_everywhere<T: WireEncode<Context = ()>>(make: impl Fn() -> T) -> Result<Vec<u8>, EncodeError> {
    let result = make().encode_to_vec();
    let len = make().encoded_len().unwrap_or(0);
    // With no spare room an overrun leaves the block, and with much of it only the window is in the way.
    for room in [len, len + 200] {
        let (mut vec, mut shared) = (Vec::with_capacity(OLD.len() + room), BytesMut::with_capacity(OLD.len() + room));
        vec.extend_from_slice(OLD);
        shared.extend_from_slice(OLD);
        let (expected, mut slice) = (result.clone().map(|bytes| bytes.len()), vec![0xaa; room]);
        assert_eq!(make().encode(&mut vec), expected);
        assert_eq!(make().encode(&mut shared), expected);
        assert_eq!(make().encode_to_slice(&mut slice), expected);
        assert_eq!(vec, [OLD, result.as_deref().unwrap_or_default()].concat());
        assert_eq!(shared, vec);
        assert!(slice.starts_with(&vec[OLD.len()..]) && slice[len..].iter().all(|byte| *byte == 0xaa));
    }
    result
}
