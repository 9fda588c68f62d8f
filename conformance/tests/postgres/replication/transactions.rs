//! Transactions that are sent before they are committed.

use protoenc::{Computed, List};
use protoenc_postgres::Timestamptz;
use protoenc_postgres::replication::TupleValue::Null;
use protoenc_postgres::replication::{LogicalMessage as M, *};

use super::changes::{commit_time, description, row, table};
use super::feed::{Feed, Sql, now};

/// More than `logical_decoding_work_mem`, which makes the server stream what it has of the transaction.
const BALLAST: &str = "insert into shop.ballast select repeat('b', 1000) from generate_series(1, 80)";

fn without_descriptions(mut messages: Vec<M<'static>>) -> Vec<M<'static>> {
    messages.retain(|message| !matches!(message, M::Relation(_) | M::CustomType(_)));
    messages
}

pub fn streamed(sql: &mut Sql, feed: &mut Feed) {
    let relation_oid = table(sql);
    let top: u32 = sql.get("begin; select txid_current()");
    let (xid, prefix) = (Some(top), "note".into());
    let lsn = sql.get(&format!(
        "insert into shop.items values (4); update shop.items set id = 5 where id = 4; delete from shop.items where id = 5; \
         select pg_logical_emit_message(true, 'note', 'hi'); {BALLAST}"
    ));
    let [four, five, six] = [4, 5, 6].map(|id| row([feed.int(id), Null, Null]));
    let [data_type, relation] = description(sql, xid, ReplicaIdentity::Default);
    let expected = [
        M::StreamStart(StreamStart { xid: top, is_first: true }),
        data_type,
        relation,
        M::Insert(Insert { xid, relation_oid, new: four }),
        M::Update(Update { xid, relation_oid, old: Some(OldTuple::Key(four)), new: five }),
        M::Delete(Delete { xid, relation_oid, old: OldTuple::Key(five) }),
        M::CustomMessage(CustomMessage { xid, flags: 1, lsn, prefix, content: b"hi" }),
        M::StreamStop(StreamStop),
    ];
    assert_eq!(feed.drain(), expected);

    let sub = sql.get(&format!("savepoint s; insert into shop.items values (6) returning xmin; {BALLAST}"));
    let (resume, stop) = (M::StreamStart(StreamStart { xid: top, is_first: false }), M::StreamStop(StreamStop));
    let insert = M::Insert(Insert { xid: Some(sub), relation_oid, new: six });
    assert_eq!(without_descriptions(feed.drain()), [resume, insert, stop]);
    assert_aborts(sql, feed, "rollback to s; release s", top, sub);

    sql.run("truncate shop.items; commit");
    let messages = without_descriptions(feed.drain());
    let [changes @ .., M::StreamCommit(commit)] = &messages[..] else { panic!("{messages:?}") };
    let relation_oids = [relation_oid];
    let truncate = Truncate { xid, relation_count: Computed, options: 0, relation_oids: List::new(&relation_oids) };
    assert_eq!(changes, [resume, M::Truncate(truncate), stop]);
    assert_eq!(*commit, StreamCommit { xid: top, flags: 0, commit_time: commit_time(sql, top), ..*commit });
    assert!(commit.commit_lsn < commit.end_lsn);

    let top = sql.get(&format!("begin; insert into shop.items values (6) returning xmin; {BALLAST}"));
    assert_eq!(feed.drain()[0], M::StreamStart(StreamStart { xid: top, is_first: true }));
    assert_aborts(sql, feed, "rollback", top, top);
}

fn assert_aborts(sql: &mut Sql, feed: &mut Feed, command: &str, xid: u32, subxid: u32) {
    let before = now();
    sql.run(command);
    let messages = feed.drain();
    let [M::StreamAbort(abort)] = messages[..] else { panic!("{messages:?}") };
    assert_eq!((abort.xid, abort.subxid, abort.abort_lsn.is_some()), (xid, subxid, feed.version == 4));
    assert!(abort.abort_time.is_none_or(|time| (before..=now()).contains(&time)), "{abort:?}");
}

/// The transaction and the time, as the server has them.
fn prepare(sql: &mut Sql, commands: &str) -> (u32, Timestamptz) {
    sql.run(&format!("begin; {commands}; prepare transaction 'größe'"));
    (sql.get("select transaction from pg_prepared_xacts"), sql.get("select prepared from pg_prepared_xacts"))
}

pub fn prepared(sql: &mut Sql, feed: &mut Feed) {
    let (relation_oid, gid, flags) = (table(sql), "größe".into(), 0);

    let (xid, prepare_time) = prepare(sql, "insert into shop.items values (7)");
    let messages = without_descriptions(feed.drain());
    let Some(&M::Prepare(Prepare { prepare_lsn, end_lsn, .. })) = messages.last() else { panic!("{messages:?}") };
    let expected = [
        M::BeginPrepare(BeginPrepare { prepare_lsn, end_lsn, prepare_time, xid, gid }),
        M::Insert(Insert { xid: None, relation_oid, new: row([feed.int(7), Null, Null]) }),
        M::Prepare(Prepare { flags, prepare_lsn, end_lsn, prepare_time, xid, gid }),
    ];
    assert_eq!(messages, expected);
    assert!(prepare_lsn < end_lsn);

    sql.run("commit prepared 'größe'");
    let [M::CommitPrepared(commit)] = feed.drain()[..] else { panic!() };
    assert_eq!(commit, CommitPrepared { flags, commit_time: commit_time(sql, xid), xid, gid, ..commit });
    assert!(end_lsn <= commit.commit_lsn && commit.commit_lsn < commit.end_lsn);

    let (xid, prepare_time) = prepare(sql, &format!("insert into shop.items values (8); {BALLAST}"));
    let messages = without_descriptions(feed.drain());
    let [M::StreamStart(_), insert, M::StreamStop(_), M::StreamPrepare(prepared)] = messages[..] else {
        panic!("{messages:?}")
    };
    assert_eq!(insert, M::Insert(Insert { xid: Some(xid), relation_oid, new: row([feed.int(8), Null, Null]) }));
    assert_eq!(prepared, StreamPrepare { flags, prepare_time, xid, gid, ..prepared });
    assert!(prepared.prepare_lsn < prepared.end_lsn);

    let before = now();
    sql.run("rollback prepared 'größe'");
    let [M::RollbackPrepared(rollback)] = feed.drain()[..] else { panic!() };
    assert_eq!(
        rollback,
        RollbackPrepared { flags, prepare_end_lsn: prepared.end_lsn, prepare_time, xid, gid, ..rollback }
    );
    assert!((before..=now()).contains(&rollback.rollback_time));
}
