//! Replication from a real server. Every message that it sends is also encoded again, and has to give the same bytes.

mod changes;
mod feed;
mod transactions;

use protoenc_postgres::replication::*;
use protoenc_postgres::{CopyData, Query};

use self::feed::{Feed, Sql, now};
use crate::programs::Postgres;

const SETTINGS: &[&str] = &[
    "wal_level=logical",
    "logical_decoding_work_mem=64kB",
    "max_prepared_transactions=2",
    "track_commit_timestamp=on",
    "autovacuum=off",
];

#[test]
fn pgoutput_is_read_in_every_version() {
    let Some(postgres) = Postgres::start_with(SETTINGS) else { return };
    let sql = &mut Sql::connect(postgres.port);
    let newest = match sql.get::<i32>("show server_version_num") / 10_000 {
        ..14 => return protoenc_conformance::process::skip("logical messages need PostgreSQL 14"),
        14 => 2,
        15 => 3,
        _ => 4,
    };
    for version in 1..=newest {
        sql.run(
            "drop schema if exists shop cascade; drop publication if exists shop; create schema shop; \
             create type shop.mood as enum ('fine'); create table shop.ballast (text text); \
             create table shop.items (id int4 primary key, name varchar(5000), mood shop.mood); \
             alter table shop.items alter name set storage external; create publication shop for table shop.items",
        );
        let feed = &mut Feed::logical(postgres.port, version);
        changes::rows(sql, feed);
        changes::messages_and_origins(sql, feed);
        if version >= 2 {
            transactions::streamed(sql, feed);
        }
        if version >= 3 {
            transactions::prepared(sql, feed);
        }
        the_slot_follows_status_updates(sql, feed);
    }
}

fn the_slot_follows_status_updates(sql: &mut Sql, feed: &mut Feed) {
    let ends = [90, 91, 92].map(|id| {
        sql.run(&format!("insert into shop.items values ({id})"));
        let Some(LogicalMessage::Commit(commit)) = feed.drain().pop() else { panic!() };
        commit.end_lsn
    });
    let [applied, flushed, written] = ends;
    let sent_at = now();
    feed.client.send(CopyData::of(StatusUpdate { written, flushed, applied, sent_at, wants_reply: false }));
    let status = format!(
        "from pg_stat_replication join pg_replication_slots on pid = active_pid where slot_name = 'v{}'",
        feed.version
    );
    sql.wait_for(
        &format!("select concat_ws(' ', write_lsn, flush_lsn, replay_lsn, confirmed_flush_lsn, reply_time) {status}"),
        &format!("{written} {flushed} {applied} {flushed} {sent_at}"),
    );
    feed.stop();
}

#[test]
fn a_physical_standby_is_understood() {
    let Some(postgres) = Postgres::start_with(&["wal_sender_timeout=0", "autovacuum=off"]) else { return };
    let sql = &mut Sql::connect(postgres.port);
    lsns_are_spelled_as_on_the_server(sql);
    sql.run("select pg_create_physical_replication_slot('standby', true)");
    let start: Lsn = sql.get("select pg_current_wal_flush_lsn()");
    let before = now();
    let mut feed = Feed::connect(postgres.port, "true");
    feed.client.send(Query::new(&format!("START_REPLICATION SLOT standby PHYSICAL {start}")));
    sql.run("create table t ()");

    let PrimaryMessage::XLogData(wal) = feed.next() else { panic!() };
    let (len, place) = (wal.data.len(), format!("pg_walfile_name_offset('{start}')"));
    let file: Vec<u8> =
        sql.get(&format!("select pg_read_binary_file('pg_wal/' || file_name, file_offset, {len}) from {place}"));
    assert_eq!((wal.start, wal.data), (start, &file[..]));
    assert!(wal.wal_end.0 >= start.0 + len as u64 && (before..=now()).contains(&wal.sent_at));

    // The server ignores an id that is in the future or has another epoch.
    let xmin: u32 = sql.get("select txid_current()");
    let feedback =
        HotStandbyFeedback { sent_at: now(), xmin, xmin_epoch: 0, catalog_xmin: xmin - 1, catalog_xmin_epoch: 0 };
    feed.client.send(CopyData::of(StandbyMessage::HotStandbyFeedback(feedback)));
    sql.wait_for(
        "select concat_ws(' ', xmin, catalog_xmin) from pg_replication_slots",
        &format!("{xmin} {}", xmin - 1),
    );

    // Without a timeout, the server sends a keepalive only if it is asked to.
    let asked_at = now();
    let update = StatusUpdate { written: start, flushed: start, applied: start, sent_at: asked_at, wants_reply: true };
    feed.client.send(CopyData::of(update));
    let keepalive = loop {
        if let PrimaryMessage::Keepalive(keepalive) = feed.next() {
            break keepalive;
        }
    };
    assert!(keepalive.wal_end > start && !keepalive.wants_reply && (asked_at..=now()).contains(&keepalive.sent_at));
    feed.stop();
}

fn lsns_are_spelled_as_on_the_server(sql: &mut Sql) {
    let good = ["0/0", "16/b374d848", "FFFFFFFF/FFFFFFFF", "00000001/10000002"];
    let bad =
        ["000000001/2", "1/000000002", "/1", "1/", "1", "+1/1", "1/+1", "-1/1", " 1/1", "1/1 ", "1/2/3", "0x1/1", ""];
    for text in good.into_iter().chain(bad) {
        let theirs = sql.try_run(&format!("select concat_ws(' ', lsn, lsn - '0/0') from cast('{text}' as pg_lsn) lsn"));
        assert_eq!(text.parse().ok().map(|lsn: Lsn| format!("{lsn} {}", lsn.0)), theirs.ok(), "{text}");
    }
}
