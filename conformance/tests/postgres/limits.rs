//! What a client can make the examples hold, or send back.

use protoenc_conformance::process::Example;
use protoenc_postgres::*;

use crate::wire::{Client, bind, parse};

const SQL: &str = "select * from wide";

/// The SQLSTATE and the message of the error that comes before the next ReadyForQuery.
fn error(client: &mut Client) -> String {
    let mut error = None;
    client.receive(|message| {
        if let Message::Backend(Backend::ErrorResponse(ErrorResponse { fields })) = message {
            error = Some(format!("{} {}", fields.sqlstate().unwrap(), fields.message().unwrap()));
        }
        message.name() != "ReadyForQuery"
    });
    error.expect("an error")
}

#[test]
fn an_error_repeats_only_the_start_of_a_huge_name() {
    let server = Example::start("pg_server", &["--max-prepared", "1000"]);
    let (client, name) = (&mut Client::session(server.port()), "\x01".repeat(16 << 20));
    let start = r"\u{1}".repeat(63);
    let missing = error(client.send(bind("", &name, &[], &[])).send(SyncMessage));
    assert_eq!(missing, format!("26000 prepared statement \"{start}\" does not exist"));

    // Both are kept under the start of the name, or they would not fit.
    client.send(parse(&name, SQL, &[])).send(bind(&name, &name[..63], &[], &[]));
    let duplicate = error(client.send(bind(&name[..63], &name[..63], &[], &[])).send(SyncMessage));
    assert_eq!(duplicate, format!("42P03 portal \"{start}\" already exists"));
}

#[test]
fn statements_and_portals_are_refused_beyond_the_limit_until_some_are_closed() {
    let server = Example::start("pg_server", &["--max-prepared=1000"]);
    let client = &mut Client::session(server.port());
    for number in 0..20 {
        client.send(parse(&number.to_string(), SQL, &[]));
    }
    assert_eq!(
        error(client.send(SyncMessage)),
        "54000 no room for prepared statement \"7\": a session's prepared statements may take 1000 bytes, so close some"
    );
    for _ in 0..2 {
        for number in 0..20 {
            client.send(bind(&number.to_string(), "0", &[], &[]));
        }
        assert!(error(client.send(SyncMessage)).starts_with("54000 no room for portal \"7\""));
    }

    client.send(Close { target: Target::Statement, name: "1".into() }).send(parse("", SQL, &[25; 100]));
    assert_eq!(client.send(SyncMessage).replies(), ["CloseComplete", "ERROR 54000", "ReadyForQuery"]);
    // Each unnamed statement and portal takes the place of the last.
    for _ in 0..20 {
        client.send(parse("", SQL, &[])).send(bind("", "", &[], &[]));
    }
    assert_eq!(client.send(SyncMessage).replies()[..40], ["ParseComplete", "BindComplete"].repeat(20));
}

#[test]
fn a_message_over_the_limit_is_refused_from_its_header() {
    let (header, refusal) = (b"Q\0\0\x03\xe9", "08P01 message length 1001 is over the limit of 1000");
    let server = Example::start("pg_server", &["--max-message", "1000"]);
    assert_eq!(error(Client::session(server.port()).send_bytes(header)), refusal);

    let server = Example::start("pg_server", &[]);
    let proxy = Example::start("pg_proxy", &["--upstream", &server.address.to_string(), "--max-message", "1000"]);
    assert_eq!(error(Client::session(proxy.port()).send_bytes(header)), refusal);
    let description = error(Client::session(proxy.port()).send(Query::new(SQL)));
    assert_eq!(description, "08P01 message length 2219 is over the limit of 1000");
}
