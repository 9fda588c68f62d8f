//! Binary COPY, and CopyData with a payload.

use allocation_counter::measure;
use protoenc::{DecodeError, DecodeErrorKind, Iter, WireDecode, WireEncode};
use protoenc_postgres::*;

use crate::support::{EncodeTwice, captured};

const HEADER: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";

type Row = Vec<Option<Vec<u8>>>;

fn read_all<'a>(reader: &mut CopyReader, pieces: impl IntoIterator<Item = &'a [u8]>) -> Result<Vec<Row>, DecodeError> {
    let mut rows = Vec::new();
    for mut piece in pieces {
        while let Some(tuple) = reader.read::<CopyTuple<Row>>(&mut piece)? {
            rows.push(tuple.values);
        }
        assert!(piece.is_empty());
    }
    reader.finish().map(|()| rows)
}

/// The messages of the server's binary copy, of which the first has the header and a tuple.
fn servers_copy() -> Vec<Vec<u8>> {
    let messages = captured("pg18-copy.txt", "CopyData");
    let first = messages.iter().position(|bytes| bytes[5..].starts_with(HEADER) && bytes.len() > 5 + HEADER.len());
    messages[first.unwrap()..][..7].to_vec()
}

fn servers_rows() -> Vec<Row> {
    let rows = [(1, Some("bolt")), (2, None), (3, Some("split row")), (4, Some("nut")), (5, None), (7, Some("a,b"))];
    rows.map(|(id, name)| vec![Some(i32::to_be_bytes(id).to_vec()), name.map(Into::into)]).to_vec()
}

#[test]
fn payloads_are_framed_as_the_server_frames_them() {
    let (messages, rows) = (servers_copy(), servers_rows());
    let first = CopyData::of((CopyHeader::default(), CopyTuple::new(&rows[0][..])));
    assert_eq!(first.encode_twice().unwrap(), messages[0]);
    let typed = CopyData::of(BinaryTuple::new(vec![Some(2), None]));
    assert_eq!(typed.encode_twice().unwrap(), messages[1]);
    assert_eq!(CopyDataOf::decode_exact(&messages[1]), Ok(typed));
    assert_eq!(CopyData::of(CopyTrailer).encode_twice().unwrap(), messages[6]);
    assert_eq!(CopyData::of(&messages[2][5..]).encode_twice().unwrap(), messages[2]);
    assert_eq!(CopyDataOf::<CopyHeader>::decode_exact(&messages[0]).unwrap_err().kind(), DecodeErrorKind::Leftover);
}

#[test]
fn copy_data_still_coerces_what_it_is_given() {
    let (vector, boxed) = (vec![b'x'], Box::new([b'x']));
    let all: [CopyData<'_>; 3] = [CopyData { data: &vector }, CopyData { data: b"x" }, CopyData { data: &*boxed }];
    assert!(all.iter().all(|message| message.encode_twice().unwrap() == b"d\0\0\0\x05x"));
}

#[test]
fn a_count_that_could_be_the_trailer_is_not_written() {
    let nulls = |count| CopyTuple::new(Iter(std::iter::repeat_n(None::<&[u8]>, count))).encode_twice();
    assert_eq!(nulls(32_767).unwrap()[..2], [0x7f, 0xff]);
    assert!(nulls(32_768).is_err() && nulls(65_535).is_err());
}

#[test]
fn a_stream_may_be_cut_anywhere() {
    let (messages, rows) = (servers_copy(), servers_rows());
    assert_eq!(read_all(&mut CopyReader::new(), messages.iter().map(|bytes| &bytes[5..])).unwrap(), rows);

    let tuples: Vec<_> = messages.iter().flat_map(|bytes| &bytes[5..]).skip(HEADER.len()).copied().collect();
    let stream = [&HEADER[..11], b"\0\0\x80\x01\0\0\0\x03ext", &tuples].concat();
    for second in 0..=stream.len() {
        for first in 0..=second {
            let mut reader = CopyReader::new();
            let pieces = [&stream[..first], &stream[first..second], &stream[second..]];
            assert_eq!(read_all(&mut reader, pieces).unwrap(), rows);
            assert_eq!(reader.header(), Some(CopyHeader { flags: 0x8001, extension: b"ext" }));
            assert!(reader.has_trailer());
        }
    }
}

#[test]
fn faults_are_named_however_the_stream_is_cut_and_repeat() {
    let after_header = |rest: &[u8]| [HEADER, rest].concat();
    for (stream, kind, place) in [
        (b"PGCOPY\n\xff\n".to_vec(), DecodeErrorKind::WrongMagic, "CopyHeader"),
        ([&HEADER[..11], b"\0\x01\0\0\0\0\0\0"].concat(), DecodeErrorKind::Invalid, "CopyHeader.flags"),
        ([&HEADER[..15], b"\xff\xff\xff\xff"].concat(), DecodeErrorKind::InvalidLength, "CopyHeader.extension"),
        ([&HEADER[..15], b"\0\0\0\x52"].concat(), DecodeErrorKind::TooLong, "CopyHeader.extension"),
        (after_header(b"\xff\xfe"), DecodeErrorKind::InvalidLength, "CopyTuple.values"),
        (after_header(b"\0\x02\0\0\0\0\xff\xff\xff\xfe"), DecodeErrorKind::InvalidLength, "CopyTuple.values[1]"),
        (after_header(b"\0\x01\0\0\0\x5f"), DecodeErrorKind::TooLong, "CopyTuple.values[0]"),
        (after_header(b"\0\x01\0\0\0\x5e"), DecodeErrorKind::Incomplete, "CopyTuple.values[0]"),
        (after_header(b"\xff"), DecodeErrorKind::Incomplete, "CopyTuple.values"),
        (after_header(b"\xff\xff\0"), DecodeErrorKind::Invalid, ""),
        (Vec::new(), DecodeErrorKind::Incomplete, "CopyHeader"),
    ] {
        for size in [1, 5, 100] {
            let mut reader = CopyReader::new().with_max_len(100);
            let error = read_all(&mut reader, stream.chunks(size)).unwrap_err();
            assert_eq!((error.kind(), &error.path().to_string()[..]), (kind, place), "{}", stream.escape_ascii());
            assert_eq!(read_all(&mut reader, [&[][..]]), Err(error));
        }
    }
}

#[test]
fn a_tuple_of_other_types_is_skipped() {
    let stream = [HEADER, b"\0\x01\0\0\0\x01a\0\x01\0\0\0\x02\0\x07"].concat();
    let (mut reader, mut input) = (CopyReader::new(), &stream[..]);
    let error = reader.read::<BinaryTuple<[i16; 1]>>(&mut input).unwrap_err();
    assert_eq!(error.path().to_string(), "BinaryTuple.values[0]");
    assert_eq!(reader.read(&mut input), Ok(Some(BinaryTuple::new([7_i16]))));
    assert!(reader.finish().is_ok() && !reader.has_trailer());
}

#[test]
fn only_a_tuple_that_is_cut_takes_memory() {
    let (messages, mut out, mut values) = (servers_copy(), Vec::with_capacity(100), 0);
    let counted = measure(|| {
        let mut reader = CopyReader::new();
        for mut piece in messages.iter().map(|bytes| &bytes[5..]) {
            while let Some(tuple) = reader.read::<CopyTuple<Values>>(&mut piece).unwrap() {
                values += tuple.values.iter().count();
                out.clear();
                CopyData::of(tuple).encode(&mut out).unwrap();
            }
        }
    });
    assert_eq!((values, counted.count_total), (12, 0));

    let claim = [HEADER, b"\x7f\xff\x3f\0\0\0abc"].concat();
    let counted = measure(|| assert_eq!(CopyReader::new().read::<CopyTuple<Row>>(&mut &claim[..]), Ok(None)));
    assert!(counted.bytes_max < 100, "{counted:?}");
}
