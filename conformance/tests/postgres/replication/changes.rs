//! What a transaction that is sent whole can hold.

use protoenc::{Computed, List};
use protoenc_postgres::replication::TupleValue::{Null, UnchangedToast};
use protoenc_postgres::replication::{LogicalMessage as M, *};
use protoenc_postgres::{Str, Timestamptz, Type};

use super::feed::{Feed, Sql};

pub fn row<'a>(values: [TupleValue<'a>; 3]) -> TupleData<'a> {
    List::new(values.to_vec().leak())
}

/// The two messages that describe `shop.items`.
pub fn description(sql: &mut Sql, xid: Option<u32>, replica_identity: ReplicaIdentity) -> [M<'static>; 2] {
    let (oid, mood) = (table(sql), sql.get("select 'shop.mood'::regtype::oid"));
    let column = |name: &'static str, type_oid, type_modifier| {
        let flags =
            (name == "id" || replica_identity == ReplicaIdentity::Full) && replica_identity != ReplicaIdentity::Nothing;
        RelationColumn { flags: flags.into(), name: name.into(), type_oid, type_modifier }
    };
    let columns =
        vec![column("id", Type::INT4.oid, -1), column("name", Type::VARCHAR.oid, 5004), column("mood", mood, -1)];
    let (namespace, columns) = ("shop".into(), List::new(columns.leak()));
    [
        M::CustomType(CustomType { xid, oid: mood, namespace, name: "mood".into() }),
        M::Relation(Relation { xid, oid, namespace, name: "items".into(), replica_identity, columns }),
    ]
}

pub fn table(sql: &mut Sql) -> u32 {
    sql.get("select 'shop.items'::regclass::oid")
}

pub fn commit_time(sql: &mut Sql, xid: u32) -> Timestamptz {
    sql.get(&format!("select pg_xact_commit_timestamp('{xid}')"))
}

/// Runs one transaction, checks its Begin and its Commit, and returns what is between them.
fn commit(sql: &mut Sql, feed: &mut Feed, commands: &str) -> Vec<M<'static>> {
    let xid = sql.get(&format!("begin; {commands}; select txid_current(); commit"));
    let commit_time = commit_time(sql, xid);
    let messages = feed.drain();
    let [M::Begin(begin), changes @ .., M::Commit(commit)] = &messages[..] else { panic!("{messages:?}") };
    assert_eq!(*begin, Begin { final_lsn: commit.commit_lsn, commit_time, xid });
    assert_eq!(*commit, Commit { flags: 0, commit_time, ..*commit });
    assert!(commit.commit_lsn < commit.end_lsn);
    changes.to_vec()
}

pub fn rows(sql: &mut Sql, feed: &mut Feed) {
    let (xid, relation_oid) = (None, table(sql));
    let (one, two, fine) = (feed.int(1), feed.int(2), feed.text("fine"));
    let long = "long".repeat(550);
    let insert = |new| M::Insert(Insert { xid, relation_oid, new: row(new) });
    let update = |old, new| M::Update(Update { xid, relation_oid, old, new: row(new) });
    let delete = |old| M::Delete(Delete { xid, relation_oid, old });

    let changes = commit(
        sql,
        feed,
        "insert into shop.items values (1, repeat('long', 550), null); update shop.items set mood = 'fine'; \
         update shop.items set id = 2, name = ''; delete from shop.items",
    );
    assert_eq!(changes[..2], description(sql, None, ReplicaIdentity::Default));
    let expected = [
        insert([one, feed.text(&long), Null]),
        update(None, [one, UnchangedToast, fine]),
        update(Some(OldTuple::Key(row([one, Null, Null]))), [two, feed.text(""), fine]),
        delete(OldTuple::Key(row([two, Null, Null]))),
    ];
    assert_eq!(changes[2..], expected);

    sql.run("alter table shop.items replica identity full");
    let commands =
        "insert into shop.items values (1, 'größe'); update shop.items set name = null; delete from shop.items";
    let changes = commit(sql, feed, commands);
    assert_eq!(changes[..2], description(sql, None, ReplicaIdentity::Full));
    let (first, second) = ([one, feed.text("größe"), Null], [one, Null, Null]);
    let expected =
        [insert(first), update(Some(OldTuple::Full(row(first))), second), delete(OldTuple::Full(row(second)))];
    assert_eq!(changes[2..], expected);

    for (setting, identity, clause, options) in [
        ("nothing", ReplicaIdentity::Nothing, "cascade", 1),
        ("using index items_pkey", ReplicaIdentity::Index, "restart identity", 2),
        ("default", ReplicaIdentity::Default, "", 0),
    ] {
        sql.run(&format!("alter table shop.items replica identity {setting}"));
        let changes = commit(sql, feed, &format!("truncate shop.items {clause}"));
        assert_eq!(changes[..2], description(sql, None, identity));
        let relation_oids = [relation_oid];
        let truncate = Truncate { xid, relation_count: Computed, options, relation_oids: List::new(&relation_oids) };
        assert_eq!(changes[2..], [M::Truncate(truncate)]);
        assert_eq!(
            (truncate.cascades(), truncate.restarts_identity()),
            (clause == "cascade", clause == "restart identity")
        );
    }
}

pub fn messages_and_origins(sql: &mut Sql, feed: &mut Feed) {
    let (prefix, content) = ("note".into(), b"\0\xff");
    let lsn = sql.get(r"select pg_logical_emit_message(false, 'note', '\x00ff'::bytea)");
    assert_eq!(feed.drain(), [M::CustomMessage(CustomMessage { xid: None, flags: 0, lsn, prefix, content })]);

    let lsn = sql.get(r"begin; select pg_logical_emit_message(true, 'note', '\x00ff'::bytea)");
    let message = CustomMessage { xid: None, flags: 1, lsn, prefix, content };
    assert_eq!(commit(sql, feed, ""), [M::CustomMessage(message)]);

    let name = format!("east{}", feed.version);
    sql.run(&format!("select pg_replication_origin_create('{name}')"));
    sql.run(&format!("select pg_replication_origin_session_setup('{name}')"));
    let commands = "select pg_replication_origin_xact_setup('16/B374D848', '1999-12-31 23:59:59.5+00'); \
                    insert into shop.items values (3)";
    let origin = Origin { commit_lsn: Lsn(0x16_b374_d848), name: Str::new(&name) };
    assert_eq!(commit(sql, feed, commands)[0], M::Origin(origin));
    sql.run("select pg_replication_origin_session_reset()");
}
