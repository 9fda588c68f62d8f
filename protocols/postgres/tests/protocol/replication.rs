//! Replication messages, against captures of a real server.

use std::collections::BTreeSet;

use allocation_counter::measure;
use protoenc::{DecodeErrorKind, List, WireDecode, WireEncode};
use protoenc_postgres::replication::*;
use protoenc_postgres::*;

use crate::support::{EncodeTwice, capture, captured};

const EVERY_KIND: &str = "pg18-pgoutput.txt";

/// The data of each XLogData.
fn logical(file: &str) -> Vec<Vec<u8>> {
    captured(file, "CopyData").into_iter().filter(|bytes| bytes[5] == b'w').map(|bytes| bytes[30..].to_vec()).collect()
}

/// From microseconds since 2000.
fn time(micros: i64) -> Timestamptz {
    Timestamptz::from_unix_micros(946_684_800_000_000 + micros).unwrap()
}

#[test]
fn every_kind_of_message_is_written_again_in_one_call_without_allocating() {
    let (mut conversation, mut decoder) = (Conversation::new(), LogicalDecoder::new());
    let (mut names, mut out) = (BTreeSet::new(), Vec::with_capacity(1 << 16));
    for line in capture(EVERY_KIND) {
        let (message, _) = conversation.decode(line.direction, &line.bytes).unwrap().unwrap();
        let mut name = "";
        out.clear();
        let counted = measure(|| {
            match message {
                Message::Backend(Backend::CopyData(piece)) => match PrimaryMessage::decode_exact(piece.data).unwrap() {
                    PrimaryMessage::XLogData(XLogData { start, wal_end, sent_at, data }) => {
                        let data = decoder.decode(data).unwrap();
                        name = data.name();
                        CopyData::of(XLogData { start, wal_end, sent_at, data }).encode(&mut out)
                    }
                    other => CopyData::of(other).encode(&mut out),
                },
                Message::Frontend(Frontend::CopyData(piece)) => {
                    CopyData::of(StandbyMessage::decode_exact(piece.data).unwrap()).encode(&mut out)
                }
                other => other.encode(&mut out),
            }
            .unwrap();
        });
        assert_eq!((&out, counted.count_total), (&line.bytes, 0), "{} {name}", line.name);
        names.insert(name);
    }
    assert_eq!(names.len(), 1 + 19, "{names:?}");
}

/// The transaction of `pg18-copy-both.txt`, but for its Relation and its second Insert.
fn stated() -> [CopyDataOf<XLogData<LogicalMessage<'static>>>; 3] {
    const BOLT: [TupleValue; 2] = [TupleValue::Text(b"1"), TupleValue::Text(b"bolt")];
    let (commit_lsn, end_lsn, commit_time) = (Lsn(0x1dd_3710), Lsn(0x1dd_3740), time(0x3_066c_5974_eb42));
    [
        (0x1dd_35b0, 0xecd5, LogicalMessage::Begin(Begin { final_lsn: commit_lsn, commit_time, xid: 875 })),
        (0x1dd_35b0, 0xecf1, LogicalMessage::Insert(Insert { xid: None, relation_oid: 0x4091, new: List::new(&BOLT) })),
        (end_lsn.0, 0xed00, LogicalMessage::Commit(Commit { flags: 0, commit_lsn, end_lsn, commit_time })),
    ]
    .map(|(lsn, micros, data)| {
        CopyData::of(XLogData { start: Lsn(lsn), wal_end: Lsn(lsn), sent_at: time(0x3_066c_5974_0000 + micros), data })
    })
}

#[test]
fn stated_values_give_the_servers_bytes() {
    let sent = captured("pg18-copy-both.txt", "CopyData");
    assert_eq!(stated().map(|message| message.encode_twice().unwrap()), [1, 3, 5].map(|at| sent[at].clone()));
    let keepalive = Keepalive { wal_end: Lsn(0x1dd_35b0), sent_at: time(0x3_066c_5974_ec3b), wants_reply: false };
    assert_eq!(CopyData::of(keepalive).encode_twice().unwrap(), sent[0]);
    let none = Lsn::default();
    let update = StatusUpdate { written: none, flushed: none, applied: none, sent_at: time(0), wants_reply: true };
    assert_eq!(CopyDataOf::decode_exact(&sent[7]), Ok(CopyData::of(update)));

    let feedback =
        HotStandbyFeedback { sent_at: time(1), xmin: 2, xmin_epoch: 3, catalog_xmin: 4, catalog_xmin_epoch: 5 };
    assert_eq!(feedback.encode_twice().unwrap(), b"h\0\0\0\0\0\0\0\x01\0\0\0\x02\0\0\0\x03\0\0\0\x04\0\0\0\x05");
}

#[cfg(feature = "tokio")]
#[test]
fn the_codec_sends_a_payload_within_its_limits() {
    use tokio_util::codec::{Decoder, Encoder};

    let sent = captured("pg18-copy-both.txt", "CopyData");
    let (mut codec, mut out) = (Codec::server().with_limits(Limits::at_most(0x34)), bytes::BytesMut::new());
    codec.decode(&mut crate::support::STARTUP.into()).unwrap().unwrap();
    let [begin, insert, commit] = stated();
    codec.encode(begin, &mut out).unwrap();
    codec.encode(insert, &mut out).unwrap();
    assert!(matches!(codec.encode(commit, &mut out), Err(Error::TooLong { len: 0x37, .. })));
    assert_eq!(out, [&sent[1][..], &sent[3]].concat());
}

#[test]
fn a_message_that_is_cut_short_or_too_long_is_refused_and_changes_nothing() {
    let mut decoder = LogicalDecoder::new();
    for data in logical(EVERY_KIND) {
        let before = decoder.stream_xid();
        // A StreamAbort without its last two fields is that of versions 2 and 3.
        for len in (0..data.len().min(200)).filter(|len| (data[0], *len) != (b'A', 9)) {
            assert!(decoder.decode(&data[..len]).is_err(), "{}", data[..len].escape_ascii());
        }
        assert!(decoder.decode(&[&data[..], b"\0"].concat()).is_err());
        assert_eq!(decoder.stream_xid(), before);
        assert_eq!(decoder.decode(&data).unwrap().encode_twice().unwrap(), data);
    }
}

#[test]
fn faults_name_their_field() {
    for (data, expected) in [
        (&b"z"[..], "LogicalMessage: pgoutput has no message `z`"),
        (b"I\0\0\0\x01N\0\x02nx", "Insert.new[1]"),
        (b"I\0\0\0\x01N\0\x01t\xff\xff\xff\xff", "Insert.new[0]"),
        (b"U\0\0\0\x01K\0\0O\0\0N\0\0", "Update.old"),
        (b"D\0\0\0\x01N\0\0", "Delete.old"),
        (b"T\x7f\xff\xff\xff\0\0\0\0\x01", "Truncate.relation_oids"),
        (b"R\0\0\0\x01\0t\0x\0\0", "Relation.replica_identity"),
        (b"B\0\0\0\0\0\0\0\x01\x80\0\0\0\0\0\0\x01\0\0\0\x01", "Begin.commit_time: "),
    ] {
        let error = LogicalDecoder::new().decode(data).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
    assert_eq!(PrimaryMessage::decode_exact(b"r").unwrap_err().kind(), DecodeErrorKind::UnknownTag);

    let half = StreamAbort { xid: 1, subxid: 1, abort_lsn: Some(Lsn(1)), abort_time: None };
    assert_eq!(half.encode_twice().unwrap_err().path().to_string(), "StreamAbort.abort_time");
    let outside = Insert { xid: None, relation_oid: 1, new: List::new(&[]) };
    assert_eq!(outside.encode_twice_with(true).unwrap_err().path().to_string(), "Insert.xid");
}

#[test]
fn an_lsn_is_a_value_in_both_formats() {
    let lsn = Lsn(0x16_b374_d848);
    let (text, binary) = (TextRow::new([lsn]), BinaryRow::new([lsn]));
    let (text_bytes, binary_bytes) = (text.encode_twice().unwrap(), binary.encode_twice().unwrap());
    assert_eq!((&text_bytes[11..], &binary_bytes[11..]), (&b"16/B374D848"[..], &b"\0\0\0\x16\xb3\x74\xd8\x48"[..]));
    assert_eq!((TextRow::decode_exact(&text_bytes), BinaryRow::decode_exact(&binary_bytes)), (Ok(text), Ok(binary)));
    assert_eq!(format!("{lsn:>12}|{:?}", Lsn(1)), " 16/B374D848|0/1");
}
