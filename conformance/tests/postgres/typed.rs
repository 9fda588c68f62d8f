//! Typed parameters and rows against a real server.

use protoenc::{Computed, WireDecode, WireEncode};
use protoenc_postgres::*;

use crate::programs::Postgres;
use crate::wire::{Client, execute, parse};

/// The messages of one result.
#[derive(Debug, Default)]
pub struct Reply {
    description: Vec<u8>,
    rows: Vec<Vec<u8>>,
}

impl Reply {
    pub fn description(&self) -> RowDescription<Fields<'_>> {
        RowDescription::decode_exact(&self.description).unwrap()
    }

    pub fn values(&self, row: usize) -> Values<'_> {
        DataRow::decode_exact(&self.rows[row]).unwrap().values
    }

    #[track_caller]
    pub fn rows<'a, R: FromRow<'a>>(&'a self) -> Vec<R> {
        let reader = RowReader::new(&self.description());
        (0..self.rows.len()).map(|row| reader.read(self.values(row)).unwrap()).collect()
    }
}

/// Runs `query` as the unnamed statement.
pub fn select(
    client: &mut Client,
    query: &str,
    types: &[u32],
    bind: impl WireEncode<Context = ()>,
) -> Result<Reply, ServerError> {
    client.send(parse("", query, types)).send(bind).send(Describe { target: Target::Portal, name: "".into() });
    let (mut reply, mut failure) = (Reply::default(), None);
    client.send(execute("", 0)).send(SyncMessage).receive(|message| {
        match message {
            Message::Backend(Backend::RowDescription(_)) => reply.description = message.encode_to_vec().unwrap(),
            Message::Backend(Backend::DataRow(_)) => reply.rows.push(message.encode_to_vec().unwrap()),
            Message::Backend(Backend::ErrorResponse(error)) => failure = Some(error.into()),
            _ => {}
        }
        message.name() != "ReadyForQuery"
    });
    failure.map_or(Ok(reply), Err)
}

/// A session that prints times as we do.
pub fn session(postgres: &Postgres) -> Client {
    let mut client = Client::session(postgres.port);
    assert!(client.send(Query::new("set timezone = 'UTC'")).replies().contains(&"SET".to_owned()));
    client
}

/// The server's major version.
pub fn version(client: &mut Client) -> i32 {
    let query = "select current_setting('server_version_num')::int4 / 10000";
    select(client, query, &[], TypedBind::new("", ())).unwrap().rows::<(i32,)>()[0].0
}

pub fn echo(count: usize) -> String {
    format!("select {}", (1..=count).map(|number| format!("${number}")).collect::<Vec<_>>().join(", "))
}

#[test]
fn typed_parameters_and_rows_agree_with_the_server() {
    let Some(postgres) = Postgres::start() else { return };
    let client = &mut session(&postgres);
    values_are_the_servers_in_any_mix_of_formats(client);
    every_column_of_the_catalogs_is_read_and_written_again(client);
    a_struct_is_sent_described_and_read(client);
    swapped_columns_are_refused(client);
    an_error_keeps_every_field(client);
}

fn values_are_the_servers_in_any_mix_of_formats(client: &mut Client) {
    let noon = Time::from_micros(43_200_000_001).unwrap();
    let date = Date::from_ymd(2024, 2, 29).unwrap();
    let cases: Vec<(&str, Value<'_>)> = vec![
        ("null::text", Value::Null),
        ("true", true.into()),
        ("-2::int2", (-2_i16).into()),
        ("42", 42.into()),
        ("1::int8 << 40", (1_i64 << 40).into()),
        ("4000000000::oid", 4_000_000_000_u32.into()),
        ("'7'::xid8", 7_u64.into()),
        ("0.1::float4", 0.1_f32.into()),
        ("1e100::float8", 1e100.into()),
        ("-12.50", Numeric::new(-1250, 2).into()),
        ("'größe'::text", "größe".into()),
        (r"'\x00ff'::bytea", b"\0\xff".into()),
        ("date '2024-02-29'", date.into()),
        ("time '12:00:00.000001'", noon.into()),
        ("timestamp '2024-02-29 12:00:00.000001'", Timestamp::from_date_time(date, noon).into()),
        ("timestamptz '2024-02-29 13:00:00.000001+01'", Timestamptz::from_date_time(date, noon).into()),
        ("interval '14 months -3 days 1 second'", Interval::new(14, -3, 1_000_000).into()),
        ("uuid 'abababab-abab-abab-abab-abababababab'", Uuid([0xab; 16]).into()),
        ("json '[1,2]'", Json("[1,2]").into()),
        ("jsonb '[1,2]'", Jsonb("[1, 2]").into()),
        ("inet '10.0.0.1/8'", Inet::new([10, 0, 0, 1].into(), 8).into()),
        ("array['a b', null]", vec![Some("a b"), None].into()),
        ("array[]::int8[]", Vec::<i64>::new().into()),
    ];
    let (literals, values): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let types: Vec<_> = values.iter().map(|value| value.data_type().oid).collect();
    let alternating = |first| (0..values.len() as i16).map(|index| Format((index + first) % 2)).collect();
    let lists: [Vec<Format>; 4] = [vec![], vec![Format::BINARY], alternating(0), alternating(1)];
    for result_formats in &lists {
        let bind = TypedBind { result_formats, ..TypedBind::new("", ()) };
        let expected = select(client, &format!("select {}", literals.join(", ")), &[], bind).unwrap();
        assert_eq!(expected.rows::<Vec<Value<'_>>>()[0], values);
        assert_eq!(MixedRow::new(result_formats, &values).encode_to_vec().unwrap(), expected.rows[0]);
        for parameter_formats in &lists {
            let bind = TypedBind { parameter_formats, result_formats, ..TypedBind::new("", &values) };
            assert_eq!(select(client, &echo(values.len()), &types, bind).unwrap().rows, expected.rows);
        }
    }
}

/// They have many types without a variant, and arrays of those.
fn every_column_of_the_catalogs_is_read_and_written_again(client: &mut Client) {
    let exotic = "select array[box '(1,1),(0,0)', box '(3,3),(2,2)'], array[point '(1,2)', null], cidr '10/8', \
                  array[row(1, 'a \"b')], array[int4range(1, 5)], 'a'::char(3), array['a'::varchar], '1 2'::int2vector";
    let indexes = "select * from pg_index join pg_constraint on conindid = indexrelid";
    for query in
        [exotic, indexes, "select * from pg_settings", "select proargtypes, proargnames, proargmodes from pg_proc"]
    {
        for result_formats in [&[Format::TEXT], &[Format::BINARY]] {
            let reply = select(client, query, &[], TypedBind { result_formats, ..TypedBind::new("", ()) }).unwrap();
            assert!(!reply.rows.is_empty());
            for (values, theirs) in reply.rows::<Vec<Value<'_>>>().iter().zip(&reply.rows) {
                assert_eq!(&MixedRow::new(result_formats, values).encode_to_vec().unwrap(), theirs, "{values:?}");
            }
        }
    }
}

#[derive(Debug, PartialEq)]
struct Item<'a> {
    id: i64,
    name: &'a str,
    price: Option<f64>,
    sizes: Vec<i32>,
    tags: Option<Vec<Option<String>>>,
    photo: Vec<u8>,
}
row!(impl Row + FromRow + Columns for Item<'a> { id, name, price, sizes, tags, photo });

fn a_struct_is_sent_described_and_read(client: &mut Client) {
    let tags = Some(vec![Some("NULL".to_owned()), None]);
    let item = Item { id: 7, name: "pen", price: None, sizes: vec![1, -2], tags, photo: vec![0, 255] };
    let query = "select $1 as id, $2 as name, $3 as price, $4 as sizes, $5 as tags, $6 as photo";
    for [sent, wanted] in [[0, 0], [0, 1], [1, 0], [1, 1]].map(|codes| codes.map(|code| [Format(code)])) {
        let bind = TypedBind { parameter_formats: &sent, result_formats: &wanted, ..TypedBind::new("", &item) };
        let reply = select(client, query, &Item::type_oids(), bind).unwrap();
        assert_eq!(Item::description(&wanted).unwrap().encode_to_vec().unwrap(), reply.description);
        Item::check(&reply.description()).unwrap();
        assert_eq!(reply.rows::<Item<'_>>()[0], item);
    }
}

fn swapped_columns_are_refused(client: &mut Client) {
    #[derive(WireDecode)]
    #[wire(big, magic = b"D", len = i32, includes_self, each(with = Binary))]
    struct Sale {
        #[wire(count_of = price.., repr = u16)]
        columns: Computed,
        price: f64,
        id: i64,
    }
    row!(impl Columns for Sale as Binary { columns: Computed, price, id });

    let bind = TypedBind { result_formats: &[Format::BINARY], ..TypedBind::new("", ()) };
    let right = select(client, "select 2.5::float8 as price, 1::int8 as id", &[], bind).unwrap();
    Sale::check(&right.description()).unwrap();
    assert_eq!(Sale::decode_exact(&right.rows[0]).map(|sale| (sale.price, sale.id)), Ok((2.5, 1)));

    let swapped = select(client, "select 1::int8 as id, 2.5::float8 as price", &[], bind).unwrap();
    assert_eq!(Sale::decode_exact(&swapped.rows[0]).unwrap().price, 5e-324);
    let error = Sale::check(&swapped.description()).unwrap_err();
    assert_eq!(error.to_string(), "column 1 (`id`): `int8` in binary format cannot be read as `f64`");
}

fn an_error_keeps_every_field(client: &mut Client) {
    let query = "do $$ begin raise 'no' using errcode = '22012', detail = 'd', hint = 'h', column = 'c'; end $$";
    let owned = select(client, query, &[], TypedBind::new("", ())).unwrap_err();
    assert_eq!(owned.to_string(), "ERROR: no (22012)");
    let mut sent = None;
    client.send(Query::new(query)).receive(|message| {
        sent.get_or_insert_with(|| message.encode_to_vec().unwrap());
        message.name() != "ReadyForQuery"
    });
    assert_eq!(ErrorResponse::new(&owned.fields()).encode_to_vec().ok(), sent);
}
