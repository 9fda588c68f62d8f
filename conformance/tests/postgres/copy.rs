//! Binary COPY to and from a real server.

use protoenc::{Computed, WireDecode, WireEncode};
use protoenc_postgres::*;

use crate::programs::Postgres;
use crate::wire::Client;

#[derive(Clone, Debug, PartialEq, WireEncode, WireDecode)]
#[wire(big, each(with = Binary))]
struct Item {
    #[wire(count_of = id.., repr = i16)]
    columns: Computed,
    id: i64,
    name: Option<String>,
    price: f64,
    picture: Vec<u8>,
}

/// The same rows as [`item`] makes.
const ITEMS: &str = "select n::int8 * 1000000007, nullif(repeat('é', n % 7), 'ééé'), n::float8 / 4, \
                     decode(repeat('ff', n * n), 'hex') from generate_series(0, 99) n";

fn item(n: usize) -> Item {
    let name = (n % 7 != 3).then(|| "é".repeat(n % 7));
    Item { columns: Computed, id: n as i64 * 1_000_000_007, name, price: n as f64 / 4.0, picture: vec![0xff; n * n] }
}

fn run(client: &mut Client, sql: &str) -> Vec<String> {
    client.send(Query::new(sql)).replies()
}

/// The payload of each CopyData.
fn copy_out(client: &mut Client, query: &str) -> Vec<Vec<u8>> {
    let mut pieces = Vec::new();
    client.send(Query::new(&format!("copy ({query}) to stdout (format binary)"))).receive(|message| {
        match message {
            Message::Backend(Backend::CopyData(piece)) => pieces.push(piece.data.to_vec()),
            Message::Backend(Backend::ErrorResponse(error)) => panic!("{error:?}"),
            _ => {}
        }
        message.name() != "ReadyForQuery"
    });
    pieces
}

/// The command's tag, or the error's code.
fn copy_in(client: &mut Client, table: &str, send: impl FnOnce(&mut Client)) -> String {
    send(client.send(Query::new(&format!("copy {table} from stdin (format binary)"))));
    client.send(CopyDone).replies().swap_remove(1)
}

fn read<T: for<'de> WireDecode<'de, Context = ()>>(pieces: &[Vec<u8>]) -> Result<Vec<T>, protoenc::DecodeError> {
    let (mut reader, mut tuples) = (CopyReader::new(), Vec::new());
    for mut piece in pieces.iter().map(Vec::as_slice) {
        while let Some(tuple) = reader.read(&mut piece)? {
            tuples.push(tuple);
        }
    }
    reader.finish().map(|()| tuples)
}

#[test]
fn binary_copy_agrees_with_the_server() {
    let Some(postgres) = Postgres::start() else { return };
    let client = &mut Client::session(postgres.port);
    tuples_are_the_servers(client);
    streams_load_however_they_are_cut(client);
    the_reader_refuses_what_the_server_does(client);
}

fn tuples_are_the_servers(client: &mut Client) {
    let items: Vec<_> = (0..100).map(item).collect();
    let pieces = copy_out(client, ITEMS);
    assert_eq!(pieces[0], (CopyHeader::default(), &items[0]).encode_to_vec().unwrap());
    assert_eq!(pieces[1], items[1].encode_to_vec().unwrap());
    assert_eq!(pieces[100], CopyTrailer.encode_to_vec().unwrap());
    assert_eq!(read::<Item>(&pieces).unwrap(), items);

    let no_rows = copy_out(client, "select 1 where false");
    assert_eq!(no_rows, [(CopyHeader::default(), CopyTrailer).encode_to_vec().unwrap()]);
    assert_eq!(read::<Item>(&no_rows).unwrap(), []);
    let no_columns = copy_out(client, "select from generate_series(1, 2)");
    assert_eq!(
        read::<BinaryTuple<Vec<i32>>>(&no_columns).unwrap(),
        [BinaryTuple::new(vec![]), BinaryTuple::new(vec![])]
    );
}

fn streams_load_however_they_are_cut(client: &mut Client) {
    let items: Vec<_> = (0..100).map(item).collect();
    let expected = copy_out(client, ITEMS);
    run(client, "create table items (id int8, name text, price float8, picture bytea)");

    let tag = copy_in(client, "items", |client| {
        client.send(CopyData::of(CopyHeader::default())).send(CopyData::of(&items[0]));
        client.send(CopyData::of(&items[1..])).send(CopyData::of(CopyTrailer));
    });
    assert_eq!(tag, "COPY 100");
    assert_eq!(copy_out(client, "select * from items order by id"), expected);

    let mut stream = CopyHeader { flags: 0xffff, extension: b"skipped" }.encode_to_vec().unwrap();
    for item in &items {
        item.encode(&mut stream).unwrap();
    }
    CopyTrailer.encode(&mut stream).unwrap();
    for size in [61, 8192] {
        run(client, "truncate items");
        let tag = copy_in(client, "items", |client| {
            for data in stream.chunks(size) {
                client.send(CopyData { data });
            }
        });
        assert_eq!(tag, "COPY 100");
        assert_eq!(copy_out(client, "select * from items order by id"), expected);
    }
}

fn the_reader_refuses_what_the_server_does(client: &mut Client) {
    run(client, "create table names (name text)");
    let header = |flags| CopyHeader { flags, extension: b"" }.encode_to_vec().unwrap();
    let after_header = |rest: &[u8]| [&header(0), rest].concat();
    let mut streams = vec![
        after_header(b""),
        after_header(b"\0\x01\0\0\0\x01a"),
        after_header(b"\0\x01\xff\xff\xff\xff\xff\xff"),
        after_header(b"\0\x01\xff\xff\xff\xfe\xff\xff"),
        after_header(b"\0\x01\0\0\0\x02a"),
        after_header(b"\0\x01\0\0"),
        after_header(b"\xff\xfe"),
        after_header(b"\xff\xff\0"),
        [&header(0)[..15], b"\xff\xff\xff\xff"].concat(),
        [b"p", &header(0)[1..]].concat(),
    ];
    streams.extend((0..32).map(|bit| header(1 << bit)));
    streams.extend((0..19).map(|len| header(0)[..len].to_vec()));
    for stream in streams {
        let theirs = copy_in(client, "names", |client| _ = client.send(CopyData { data: &stream }));
        let ours = read::<BinaryTuple<Vec<Option<String>>>>(std::slice::from_ref(&stream));
        let ours = ours.map_or("ERROR 22P04".to_owned(), |tuples| format!("COPY {}", tuples.len()));
        assert_eq!(ours, theirs, "{}", stream.escape_ascii());
    }
}
