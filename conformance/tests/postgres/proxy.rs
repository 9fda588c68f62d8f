//! The `pg_proxy` example, between real clients and a real server.

use std::io::Write;
use std::net::{Shutdown, TcpListener};

use protoenc::WireEncode;
use protoenc_conformance::process::{self, Example};
use protoenc_postgres::*;

use crate::programs::{PASSWORD, Postgres, assert_pgbench, client, psql};
use crate::wire::{self, Client, startup};

fn proxy_to(port: u16) -> Example {
    Example::start("pg_proxy", &["--upstream", &format!("127.0.0.1:{port}")])
}

const SCRIPT: &str = r#"
create temp table items (id int primary key, name text, data bytea);
copy items from stdin;
1	größe	\\x00ff
2	\N	\N
\.
copy items to stdout (format csv);
select * from items order by id;
select;
select nosuch from items;
begin;
select lo_from_bytea(4000000000, 'large');
\lo_unlink 4000000000
declare bytes binary cursor for select 'raw'::text;
fetch all from bytes;
rollback;
\encoding LATIN1
select chr(233) as U&"pr\00e9nom";
do $$ begin raise notice 'caf%', chr(233); end $$;
select 1 + $1::int \gdesc
select repeat('0123456789abcdef', 17 * 65536);
"#;

#[test]
fn psql_sees_no_difference() {
    let Some(postgres) = Postgres::start() else { return };
    let proxy = proxy_to(postgres.port);
    // Every row draws a notice, so both directions are busy at once.
    let chatty_copy = "create function pg_temp.echo() returns trigger language plpgsql \
        as $$ begin raise notice '%', new.name; return new; end $$;\n\
        create trigger echo before insert on items for each row execute function pg_temp.echo();\n\
        copy items (id, name) from stdin;\n";
    let rows: String = (3..3000).map(|id| format!("{id}\t{id:03000}\n")).collect();
    let script = format!("{SCRIPT}select length('{}');\n{chatty_copy}{rows}\\.\n", "x".repeat(17 << 20));
    let run = |port| Some(process::output(&mut psql(port)?, script.as_bytes()));
    let (Some(direct), Some(proxied)) = (run(postgres.port), run(proxy.port())) else { return };

    let (stdout, stderr) = (String::from_utf8_lossy(&direct.stdout), String::from_utf8_lossy(&direct.stderr));
    for expected in
        ["1,größe,\\x00ff\n", "lo_unlink 4000000000\n", "\nraw\n", "pr\u{fffd}nom", "\n17825792\n", "COPY 2997\n"]
    {
        assert!(stdout.contains(expected), "{expected} is missing: {stderr:.1000}");
    }
    assert!(proxied == direct, "{:.1000}", String::from_utf8_lossy(&proxied.stderr));
    assert_eq!(proxy.log(), "");

    let Some(mut psql) = psql(proxy.port()) else { return };
    let refused = process::output(psql.env("PGPASSWORD", "wrong"), b"");
    assert!(String::from_utf8(refused.stderr).unwrap().contains("password authentication failed"));
}

#[test]
fn pgbench_sees_no_difference() {
    let Some(postgres) = Postgres::start() else { return };
    let proxy = proxy_to(postgres.port);
    let run = |port| {
        process::run(client("pgbench", port)?.args(["-i", "-q"]));
        assert_pgbench(
            client("pgbench", port)?.args(["-M", "prepared", "-c", "4", "-t", "50", "--random-seed=7"]),
            "",
            200,
        );
        let digest = "select count(*), count(nullif(abalance, 0)) > 0, md5(string_agg(a::text, '' order by aid)) from pgbench_accounts a";
        Some(process::run(psql(postgres.port)?.args(["-t", "-c", digest])))
    };
    let (Some(proxied), Some(direct)) = (run(proxy.port()), run(postgres.port)) else { return };
    assert!(direct.starts_with("100000|t|"), "{direct}");
    assert_eq!(proxied, direct);
    assert_eq!(proxy.log(), "");
}

#[test]
fn early_passwords_notifications_cancellation_and_last_words_pass() {
    let Some(postgres) = Postgres::start() else { return };
    let proxy = proxy_to(postgres.port);

    let mut opening = startup("plain").0;
    PasswordMessage { password: PASSWORD.into() }.encode(&mut opening).unwrap();
    let mut client = Client::connect(proxy.port());
    let (mut cancel, mut process_id) = (Vec::new(), 0);
    client.send_bytes(&opening).receive(|message| {
        if let Message::Backend(Backend::BackendKeyData(key)) = message {
            process_id = key.process_id;
            CancelRequest { process_id, secret_key: key.secret_key }.encode(&mut cancel).unwrap();
        }
        message.name() != "ReadyForQuery"
    });

    // The server has no rule for this user, and refuses it before it would ask for the password.
    let mut unknown = startup("unknown").0;
    PasswordMessage { password: PASSWORD.into() }.encode(&mut unknown).unwrap();
    assert_eq!(Client::connect(proxy.port()).send_bytes(&unknown).replies(), ["FATAL 28000"]);

    let replies = client.send(Query::new("listen here; notify here")).replies();
    assert_eq!(replies, ["LISTEN", "NOTIFY", "NotificationResponse", "ReadyForQuery"]);

    let sleep = Query::new("do $$ begin raise notice 'started'; perform pg_sleep(100); end $$");
    client.send(sleep).receive(|message| message.name() != "NoticeResponse");
    assert!(Client::connect(proxy.port()).send_bytes(&cancel).replies().is_empty());
    assert_eq!(client.replies(), ["ERROR 57014", "ReadyForQuery"]);

    Client::session(postgres.port).send(Query::new(&format!("select pg_terminate_backend({process_id})"))).replies();
    assert_eq!(client.replies(), ["FATAL 57P01"]);
}

#[test]
fn it_survives_garbage_and_vanishing_clients() {
    let mut server = Example::start("pg_server", &[]);
    let mut proxy = proxy_to(server.port());
    let mut bystander = Client::session(proxy.port());
    wire::misbehave(proxy.port());
    assert_eq!(bystander.send(Query::new("")).replies(), ["EmptyQueryResponse", "ReadyForQuery"]);
    proxy.assert_healthy();
    server.assert_healthy();
}

#[test]
fn a_server_that_talks_nonsense_is_reported_to_the_client() {
    let upstream = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut proxy = proxy_to(upstream.local_addr().unwrap().port());
    for (bytes, expected) in [
        (&b"?"[..], &["FATAL 08P01"][..]),
        (b"R\0\0", &["FATAL 08006"]),
        (b"R\0\0\0\x08\0\0\0\0T\0\0\0\x06\xff\xff", &["AuthenticationOk", "FATAL 08P01"]),
    ] {
        let mut client = Client::connect(proxy.port());
        client.send(startup("anyone"));
        let (mut socket, _) = upstream.accept().unwrap();
        socket.write_all(bytes).unwrap();
        socket.shutdown(Shutdown::Write).unwrap();
        assert_eq!(client.replies(), expected);
    }
    proxy.assert_healthy();
}
