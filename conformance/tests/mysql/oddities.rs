//! What real peers do with loose endings, malformed commands, oversized messages and compression.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

use protoenc::WireEncode;
use protoenc_conformance::process::{Example, Process};
use protoenc_mysql::Direction::{Client, Server};
use protoenc_mysql::*;

use crate::driver::Driver;
use crate::programs::{self, Database, is_mariadb};

/// Sends bytes as they are, and follows both sides with a `Conversation`.
struct Observer {
    socket: TcpStream,
    conversation: Conversation,
    /// That of the statement which was prepared last.
    statement_id: u32,
}

impl Observer {
    /// Logs in with attributes that were not agreed.
    fn connect(port: u16) -> Self {
        let mut observer =
            Self { socket: Driver::open(port).socket, conversation: Conversation::new(), statement_id: 0 };
        assert_eq!(observer.receive(1), ["HandshakeV10"]);
        let options = ClientOptions::new(Capabilities::MYSQL | Capabilities::DEPRECATE_EOF | Capabilities::LOCAL_FILES);
        let plugin = if is_mariadb() { "mysql_native_password" } else { "caching_sha2_password" };
        let login = [&options.encode_to_vec().unwrap()[..], b"trusted\0\0", plugin.as_bytes(), b"\0\x04\x01a\x01b"];
        observer.send(1, &login.concat()).unwrap();
        assert_eq!(observer.receive(1), ["OK"]);
        observer
    }

    /// Returns what the conversation makes of it.
    fn send(&mut self, sequence: u8, payload: &[u8]) -> Result<Option<Message<'_>>, Error> {
        let packet = [&payload.len().to_le_bytes()[..3], &[sequence], payload].concat();
        // A server that refuses a long message hangs up.
        let _ = self.socket.write_all(&packet);
        self.conversation.feed(Client, &packet);
        self.conversation.next_message(Client)
    }

    /// Describes the next messages, leaving out definitions.
    fn receive(&mut self, count: usize) -> Vec<String> {
        let mut seen = Vec::new();
        while seen.len() < count {
            match self.conversation.next_message(Server).unwrap().map(|message| (message.sequence, message.body)) {
                Some((_, Body::ColumnDefinition(_))) => {}
                Some((sequence, Body::Err(error))) => seen.push(format!("ERR {} as {sequence}", error.code)),
                Some((_, Body::BinaryRow(row))) => seen.push(format!("{:?}", row.values)),
                Some((_, body @ Body::PrepareOk(prepared))) => {
                    self.statement_id = prepared.statement_id;
                    seen.push(body.name().to_owned());
                }
                Some((_, other)) => seen.push(other.name().to_owned()),
                None => {
                    assert!(!self.conversation.awaits_peer(Server), "stalled after {seen:?}");
                    let mut chunk = [0; 8192];
                    let len = self.socket.read(&mut chunk).unwrap();
                    assert!(len > 0, "the peer hung up after {seen:?}");
                    self.conversation.feed(Server, &chunk[..len]);
                }
            }
        }
        seen
    }
}

#[test]
fn malformed_commands_without_an_answer_are_followed() {
    let Some(database) = Database::shared() else { return };
    let mut observer = Observer::connect(database.port);
    for malformed in [&b"\x19\x01\0\0\0\0"[..], b"\x19\x01", b"\x18\x01\0", b"\x09\0"] {
        assert!(matches!(observer.send(0, malformed), Err(Error::Malformed { .. })));
    }
    observer.send(0, b"\x16do 1").unwrap();
    let refusals = if is_mariadb() { &[][..] } else { &["ERR 1835 as 1"; 2] };
    assert_eq!(
        observer.receive(refusals.len() + 2),
        [refusals, &["StatisticsResponse", "COM_STMT_PREPARE_OK"]].concat()
    );
    assert!(!observer.conversation.awaits_answer());
}

#[test]
fn long_data_with_its_null_bit_and_a_spare_byte_are_read_as_the_server_reads_them() {
    let Some(database) = Database::shared() else { return };
    let proxy = database.proxy();
    for port in [database.port, proxy.port()] {
        let mut observer = Observer::connect(port);
        observer.send(0, b"\x16select concat(?, ?)").unwrap();
        assert_eq!(observer.receive(1), ["COM_STMT_PREPARE_OK"]);
        let id = observer.statement_id.to_le_bytes();
        observer.send(0, &[b"\x18", &id[..], b"\0\0hello"].concat()).unwrap();
        let execute = [b"\x17", &id[..], b"\0\x01\0\0\0\x01\x01\xfb\0\x01\0\x07\0"].concat();
        let message = observer.send(0, &execute).unwrap().unwrap();
        let Body::Command(Command::StmtExecute(execute)) = message.body else { panic!("{message:?}") };
        assert!(execute.parameters.unwrap().iter().map(|parameter| parameter.value).eq([None, Some(Value::Int(7))]));
        assert_eq!(observer.receive(2), ["ColumnCount", r#"[Bytes("hello7")]"#]);
    }
}

#[test]
fn an_err_in_the_middle_of_a_long_message_is_followed_and_the_example_server_numbers_it_alike() {
    let Some(database) = Database::shared() else { return };
    let example = Example::start("mysql_server", &[]);
    let full = vec![3; MAX_PACKET_LEN];
    // Both take 64 MiB, so they give up at the fifth header.
    for port in [database.port, example.port()] {
        let mut observer = Observer::connect(port);
        for sequence in 0..5 {
            assert!(observer.send(sequence, &full).unwrap().is_none());
        }
        assert_eq!(observer.receive(1), ["ERR 1153 as 5"]);
    }
}

#[test]
fn an_err_in_the_middle_of_a_file_is_followed() {
    let Some(database) = Database::shared() else { return };
    let mut observer = Observer::connect(database.port);
    for sql in ["create database upload", "create table upload.t (a longblob)"] {
        observer.send(0, &[b"\x03", sql.as_bytes()].concat()).unwrap();
        assert_eq!(observer.receive(1), ["OK"]);
    }
    observer.send(0, b"\x03load data local infile 'rows' into table upload.t").unwrap();
    assert_eq!(observer.receive(1), ["LocalInfileRequest"]);
    let full = vec![b'x'; MAX_PACKET_LEN];
    for sequence in 2..7 {
        observer.send(sequence, &full).unwrap();
    }
    for sequence in 7..9 {
        assert_eq!(observer.send(sequence, b"x").unwrap().unwrap().name(), "LocalInfileData");
    }
    assert_eq!(observer.receive(1), ["ERR 1153 as 7"]);
}

#[test]
fn the_command_line_clients_compression_is_reported() {
    let Some(database) = Database::shared() else { return };
    // Only the longer query is worth compressing.
    for sql in ["do 1".to_owned(), format!("do '{}'", "x".repeat(100_000))] {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let Some(mut client) = programs::client(listener.local_addr().unwrap().port()) else { return };
        client.args(["--user=trusted", "--compress", if is_mariadb() { "--skip-ssl" } else { "--ssl-mode=disabled" }]);
        let _client = Process::spawn(client.args(["-e", &sql]).stderr(std::process::Stdio::null()));
        let mut sockets = [listener.accept().unwrap().0, Driver::open(database.port).socket];

        let (mut conversation, mut side, mut chunk) = (Conversation::new(), Server, [0; 8192]);
        let error = loop {
            match conversation.next_message(side) {
                Ok(Some(message)) => {
                    side = side.opposite();
                    sockets[side as usize].write_all(&message.encode_to_vec().unwrap()).unwrap();
                }
                Ok(None) => {
                    let len = sockets[side as usize].read(&mut chunk).unwrap();
                    assert!(len > 0, "the {side} hung up");
                    conversation.feed(side, &chunk[..len]);
                }
                Err(error) => break error,
            }
        };
        assert!(matches!((side, &error), (Client, Error::Compressed)), "{error}");
    }
}
