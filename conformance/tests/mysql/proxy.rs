//! `mysql_proxy` between real clients and a real server.

use std::fs;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener};
use std::thread;

use mysql::prelude::Queryable;
use protoenc::WireEncode;
use protoenc_conformance::process::{self, Example};
use protoenc_mysql::{Body, Capabilities, Command, HandshakeV10, Packet};

use crate::driver::Driver;
use crate::programs::{self, Database, PASSWORD, is_mariadb};
use crate::server::abuse;

const BIG: usize = 17 << 20;

/// All that the command-line client prints for a script.
fn transcript(port: u16, password: &str, script: &str) -> Option<String> {
    let mut client = programs::client(port)?;
    client.args(["--user=app", "--force", "--local-infile", "--compress"]).env("MYSQL_PWD", password);
    if !is_mariadb() {
        // Without TLS it needs a key to encrypt the password with; and by default it no longer knows `use`.
        client.args(["--get-server-public-key", "--loose-commands"]);
    }
    let output = process::output(&mut client, script.as_bytes());
    Some(String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

#[test]
fn the_command_line_client_sees_no_difference() {
    let Some(database) = Database::shared() else { return };
    let mut proxy = database.proxy();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("items.tsv");
    fs::write(&file, (10..5000).map(|id| format!("{id}\tnaïve\n")).collect::<String>()).unwrap();
    let big = "0123456789abcdefg".repeat(BIG / 17);
    let script = format!(
        "drop database if exists cli; create database cli character set utf8mb4;
         use cli
         create table items (id serial, name text, doc json, at datetime(3));
         insert into items values (1, 'größe 🦀', '[1]', '2024-02-29 01:02:03.5'), (2, '', null, null);
         load data local infile '{}' into table items (id, name);
         select * from items limit 300;
         select count(*) from items;
         select * from nosuch;
         delimiter //
         create procedure two() begin select 1; select 2, 3; end//
         delimiter ;
         call two();
         set @big = '{big}';
         select @big;",
        file.display()
    );
    // The proxy goes first, so that MySQL has not yet cached the password.
    let Some(proxied) = transcript(proxy.port(), PASSWORD, &script) else { return };
    let direct = transcript(database.port, PASSWORD, &script).unwrap();
    for expected in ["größe 🦀", "\n4992\n", "\n2\t3\n", "ERROR 1146"] {
        assert!(proxied.contains(expected), "{expected}: {proxied:.500}");
    }
    assert!(proxied.lines().any(|line| line == big));
    assert!(proxied == direct);

    let denied = transcript(proxy.port(), "wrong", "").unwrap();
    assert!(denied.contains("ERROR 1045"), "{denied}");
    proxy.assert_healthy();
}

#[test]
fn the_mysql_crate_sees_no_difference() {
    let Some(database) = Database::shared() else { return };
    let mut proxy = database.proxy();
    let big = vec![0xfe_u8; BIG];
    let [proxied, direct] = [proxy.port(), database.port].map(|port| {
        let options = programs::options(port).user(Some("trusted")).prefer_socket(false);
        let mut connection = mysql::Conn::new(options).unwrap();
        let date = mysql::Value::Date(2024, 2, 29, 1, 2, 3, 4);
        let parameters = (-1_i8, u64::MAX, 0.5_f32, "größe", date, None::<i32>);
        let mut rows: Vec<mysql::Row> = connection.exec("select ?, ?, ?, ?, ?, ?", parameters).unwrap();
        connection.reset().unwrap();
        rows.extend(connection.exec::<mysql::Row, _, _>("select ?", (&big,)).unwrap());
        connection.change_user(mysql::ChangeUserOpts::default()).unwrap();
        rows.extend(connection.query::<mysql::Row, _>("select 1; select 2").unwrap());
        rows.into_iter().map(mysql::Row::unwrap).collect::<Vec<_>>()
    });
    assert!(proxied == direct && proxied[0][1] == mysql::Value::UInt(u64::MAX) && proxied[1] == [big.into()]);
    proxy.assert_healthy();
    assert_eq!(proxy.log(), "");
}

fn server_and_proxy() -> (Example, Example) {
    let server = Example::start("mysql_server", &[]);
    let proxy = Example::start("mysql_proxy", &["--upstream", &server.address.to_string()]);
    (server, proxy)
}

#[test]
fn it_survives_garbage_and_clients_that_vanish() {
    let (mut server, mut proxy) = server_and_proxy();
    abuse(proxy.port());
    proxy.assert_healthy();
    server.assert_healthy();
}

#[test]
fn a_client_that_sends_everything_first_gets_every_answer() {
    const PINGS: usize = 20_000;
    let (_server, proxy) = server_and_proxy();
    let mut socket = Driver::connect(proxy.port(), Capabilities::empty()).socket;
    let mut sender = socket.try_clone().unwrap();
    let mut answers = Vec::new();
    thread::scope(|scope| {
        scope.spawn(move || sender.write_all(&b"\x01\0\0\0\x0e".repeat(PINGS)).and(sender.shutdown(Shutdown::Write)));
        socket.read_to_end(&mut answers).unwrap();
    });
    assert!(answers == b"\x07\0\0\x01\0\0\0\x02\0\0\0".repeat(PINGS));
}

#[test]
fn the_client_learns_that_the_server_is_gone() {
    let (server, proxy) = server_and_proxy();
    let mut driver = Driver::connect(proxy.port(), Capabilities::empty());
    driver.send(Command::Ping);
    driver.expect(&["OK 0"]);
    drop(server);
    assert!(driver.try_receive().is_none());

    let frame = Driver::open(proxy.port()).receive();
    let Body::Err(error) = frame.message().unwrap().body else { panic!("{frame:?}") };
    assert!(error.message.starts_with(b"mysql_proxy: cannot connect to 127.0.0.1:"));
}

/// A server that answers one command at a time sees how far ahead the proxy has run.
#[test]
fn commands_wait_in_the_client_while_the_server_is_behind() {
    const PING: &[u8] = b"\x01\0\0\0\x0e";
    const OK: &[u8] = b"\x07\0\0\x01\0\0\0\x02\0\0\0";
    const AHEAD: usize = 1 + 1024;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let proxy = Example::start("mysql_proxy", &["--upstream", &listener.local_addr().unwrap().to_string()]);
    thread::scope(|scope| {
        let client = scope.spawn(|| {
            let mut socket = Driver::connect(proxy.port(), Capabilities::empty()).socket;
            socket.write_all(&PING.repeat(3 * AHEAD)).unwrap();
            let mut answer = [0; OK.len()];
            socket.read_exact(&mut answer).unwrap();
            (socket, answer)
        });
        let mut server = listener.accept().unwrap().0;
        let greeting = HandshakeV10::new("8.0.0", 1, Capabilities::MYSQL, b"twenty random bytes!\0", "plugin");
        server.write_all(&Packet::new(0, greeting).encode_to_vec().unwrap()).unwrap();
        let mut header = [0; 4];
        server.read_exact(&mut header).unwrap();
        server.read_exact(&mut vec![0; header[0].into()]).unwrap();
        server.write_all(b"\x07\0\0\x02\0\0\0\x02\0\0\0").unwrap();

        server.read_exact(&mut PING.repeat(AHEAD)).unwrap();
        server.write_all(OK).unwrap();
        server.read_exact(&mut PING.to_vec()).unwrap();
        // That ends the connection, so all that the proxy has passed on can be counted.
        server.shutdown(Shutdown::Write).unwrap();
        assert_eq!(server.read_to_end(&mut Vec::new()).unwrap(), 0);
        assert_eq!(client.join().unwrap().1, OK);
    });
}
