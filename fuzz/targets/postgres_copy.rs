//! What PostgreSQL puts in CopyData: binary COPY, and replication.
#![no_main]

use protoenc::{DecodeErrorKind, WireDecode, WireEncode};
use protoenc_postgres::replication::{LogicalDecoder, Lsn, PrimaryMessage, StandbyMessage, XLogData};
use protoenc_postgres::{CopyData, CopyHeader, CopyReader, CopyTrailer, CopyTuple, Values};

/// The tuples that a reader finds in pieces of `size`, and how it ends.
fn read_copy(stream: &[u8], size: usize, max_len: usize) -> (Vec<u8>, Result<(), DecodeErrorKind>) {
    let (mut reader, mut tuples) = (CopyReader::new().with_max_len(max_len), Vec::new());
    for mut piece in stream.chunks(size) {
        while let Ok(Some(tuple)) = reader.read::<CopyTuple<Values>>(&mut piece) {
            tuple.encode(&mut tuples).unwrap();
        }
    }
    (tuples, reader.finish().map_err(|error| error.kind()))
}

/// The reader agrees with the layouts, however the stream is cut.
fn check_copy(stream: &[u8]) {
    let (mut expected, mut is_whole) = (&[][..], false);
    if let Ok((CopyHeader { flags: ..=0xffff, .. }, tuples)) = CopyHeader::decode(stream) {
        let mut rest = tuples;
        while let Ok((_, after)) = CopyTuple::<Values>::decode(rest) {
            rest = after;
        }
        expected = &tuples[..tuples.len() - rest.len()];
        is_whole = rest.is_empty() || CopyTrailer::decode_exact(rest).is_ok();
    }
    let (tuples, end) = read_copy(stream, usize::MAX, usize::MAX);
    assert_eq!((&tuples[..], end.is_ok()), (expected, is_whole));

    let size = 1 + usize::from(stream.last().map_or(0, |byte| byte % 32));
    assert_eq!(read_copy(stream, size, usize::MAX), (tuples, end));
    assert_eq!(read_copy(stream, size, 40), read_copy(stream, usize::MAX, 40));
}

/// What decodes encodes to the same bytes, inside a stream and outside.
fn check_replication(payload: &[u8]) {
    if let Ok(message) = StandbyMessage::decode_exact(payload) {
        assert_eq!(message.encode_to_vec().unwrap(), payload);
    }
    let Ok(message) = PrimaryMessage::decode_exact(payload) else { return };
    assert_eq!(message.encode_to_vec().unwrap(), payload);

    let PrimaryMessage::XLogData(XLogData { start, wal_end, sent_at, data }) = message else { return };
    let mut in_stream = LogicalDecoder::new();
    in_stream.decode(b"S\0\0\0\x01\x01").unwrap();
    for data in [LogicalDecoder::new().decode(data), in_stream.decode(data)].into_iter().flatten() {
        let bytes = CopyData::of(XLogData { start, wal_end, sent_at, data }).encode_to_vec().unwrap();
        assert_eq!(CopyData::decode_exact(&bytes).unwrap().data, payload, "{data:?}");
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    check_copy(data);
    check_replication(data);
    if let Some(lsn) = std::str::from_utf8(data).ok().and_then(|text| text.parse::<Lsn>().ok()) {
        assert_eq!(lsn.to_string().parse(), Ok(lsn));
    }
});
