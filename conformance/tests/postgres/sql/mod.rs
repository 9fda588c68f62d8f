//! The SQL types against a real server. `PROTOENC_SQL_CASES` sets how many values of each kind are generated.

mod input;
mod libraries;
mod output;

use std::fmt::Debug;

use protoenc::{WireDecode, WireEncode};
use protoenc_postgres::*;

use crate::programs::Postgres;
use crate::wire::{Client, bind, execute, parse};

/// Starting a server takes longer than most of the checks, so they share one.
#[test]
fn sql_types_agree_with_the_server() {
    let Some(server) = Postgres::start() else { return };
    let session = || {
        let mut client = Client::session(server.port);
        set(&mut client, "time zone 'UTC'");
        client
    };
    std::thread::scope(|scope| {
        for check in [output::check, input::check, libraries::check] {
            scope.spawn(move || check(&mut session()));
        }
    });
}

fn cases() -> usize {
    std::env::var("PROTOENC_SQL_CASES").map_or(2000, |cases| cases.parse().unwrap())
}

fn set(client: &mut Client, setting: &str) {
    let replies = client.send(Query::new(&format!("set {setting}"))).replies();
    assert_eq!(replies[0], "SET", "{setting}");
}

fn version(client: &mut Client) -> i32 {
    let number = select(client, &["current_setting('server_version_num')"], Format::TEXT).remove(0);
    String::from_utf8(number).unwrap().parse::<i32>().unwrap() / 10_000
}

/// The server's bytes for each expression.
fn select(client: &mut Client, expressions: &[impl AsRef<str>], format: Format) -> Vec<Vec<u8>> {
    let mut values = Vec::new();
    for expressions in expressions.chunks(500) {
        let query = format!("select {}", Vec::from_iter(expressions.iter().map(AsRef::as_ref)).join(", "));
        client.send(parse("", &query, &[])).send(bind("", "", &[], &[format])).send(execute("", 0));
        client.send(SyncMessage).receive(|message| {
            match message {
                Message::Backend(Backend::DataRow(row)) => values.extend(row.values.iter().flatten().map(Vec::from)),
                Message::Backend(Backend::ErrorResponse(error)) => panic!("{}", error.fields),
                _ => {}
            }
            message.name() != "ReadyForQuery"
        });
    }
    assert_eq!(values.len(), expressions.len());
    values
}

trait Owned:
    EncodeValue<Text> + EncodeValue<Binary> + for<'de> DecodeValue<'de, Text> + for<'de> DecodeValue<'de, Binary>
{
    fn read(bytes: &[u8], format: Format) -> Result<Self, protoenc::DecodeError> {
        match format {
            Format::TEXT => DecodeValue::<Text>::decode_value(bytes),
            _ => DecodeValue::<Binary>::decode_value(bytes),
        }
    }
}

impl<T> Owned for T where
    T: EncodeValue<Text> + EncodeValue<Binary> + for<'de> DecodeValue<'de, Text> + for<'de> DecodeValue<'de, Binary>
{
}

/// Our bytes, once their number has been compared with the size that the value gives.
fn written(value: &(impl EncodeValue<Text> + EncodeValue<Binary>), format: Format) -> Vec<u8> {
    let (row, len) = match format {
        Format::TEXT => (TextRow::new([value]).encode_to_vec(), EncodeValue::<Text>::value_len(value)),
        _ => (BinaryRow::new([value]).encode_to_vec(), EncodeValue::<Binary>::value_len(value)),
    };
    let row = row.unwrap();
    let bytes = DataRow::<Values>::decode_exact(&row).unwrap().values.iter().flatten().next().unwrap();
    assert_eq!(bytes.len(), len.unwrap());
    bytes.to_vec()
}

/// Each value comes with SQL that makes it. In both formats we write the server's bytes, and read them back.
fn assert_same<T: Owned + Typed + PartialEq + Debug>(
    client: &mut Client,
    values: impl IntoIterator<Item = (T, String)>,
) {
    let (values, expressions): (Vec<_>, Vec<_>) = values.into_iter().unzip();
    let oid = select(client, &[format!("pg_typeof({})::oid", expressions[0])], Format::BINARY);
    assert_eq!(oid, [T::TYPE.oid.to_be_bytes()]);
    for format in [Format::TEXT, Format::BINARY] {
        for ((value, sql), theirs) in values.iter().zip(&expressions).zip(select(client, &expressions, format)) {
            assert_eq!(Str::from_bytes(&written(value, format)), Str::from_bytes(&theirs), "{sql}");
            assert_eq!(T::read(&theirs, format).as_ref(), Ok(value), "{sql}");
        }
    }
    println!("{}: {} values", std::any::type_name::<T>(), values.len());
}

/// A number of any length and either sign, often with zeros at its end.
fn any_size(random: &mut fastrand::Rng) -> i64 {
    let number = random.i64(..) >> random.u32(..64);
    if random.bool() { number } else { number - number % 10_i64.pow(random.u32(..10)) }
}

fn date_sql(unix_days: i64) -> String {
    format!("(date '1970-01-01' + {unix_days})")
}

fn time_sql(micros: i64) -> String {
    let (minutes, micros) = (micros / 60_000_000, micros % 60_000_000);
    format!("make_time({}, {}, {micros} / 1e6)", minutes / 60, minutes % 60)
}

fn timestamp_sql(seconds: i64, micros: u32) -> String {
    let time = seconds.rem_euclid(86_400) * 1_000_000 + i64::from(micros);
    format!("({} + {})", date_sql(seconds.div_euclid(86_400)), time_sql(time))
}

fn timestamptz_sql(seconds: i64, micros: u32) -> String {
    format!("({} at time zone 'UTC')", timestamp_sql(seconds, micros))
}

/// The hours come in two halves, since all of them may not fit an `int4`.
fn interval_sql(months: i32, days: i32, micros: i64) -> String {
    let (hours, minutes, micros) = (micros / 3_600_000_000, micros / 60_000_000 % 60, micros % 60_000_000);
    let (half, other) = (hours / 2, hours - hours / 2);
    format!(
        "(make_interval(0, {months}, 0, {days}, {half}) + make_interval(0, 0, 0, 0, {other}, {minutes}, {micros} / 1e6))"
    )
}

fn numeric_sql(unscaled: impl std::fmt::Display, scale: i32) -> String {
    format!("({unscaled})::numeric * 1e{}", -scale)
}
