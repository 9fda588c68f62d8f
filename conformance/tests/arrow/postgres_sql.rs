//! Types and values in PostgreSQL's SQL, and a session to run it in.

use arrow_schema::DataType::*;
use arrow_schema::{Field, IntervalUnit, TimeUnit};
use protoenc::WireEncode;
use protoenc_postgres::{Backend, Message, Query};

use crate::cells::{Cell, Domain, MICROS_IN_DAY, float, item, micros, value_type};
use crate::postgres_wire::Client;
use crate::tables::{clock, hex, join};

pub const DOMAIN: Domain = Domain {
    dates: (-2_440_588, 2_145_042_905),
    last_timestamp_day: 106_762_939,
    longest_micros: i64::MAX as i128,
    has_odd_floats: true,
    has_nul_in_text: false,
    has_ragged_lists: false,
};

pub fn sql_type(field: &Field) -> String {
    let name = match value_type(field.data_type()) {
        _ if field.extension_type_name() == Some("arrow.json") => "json",
        _ if field.extension_type_name() == Some("arrow.uuid") => "uuid",
        Null | Utf8 | LargeUtf8 | Utf8View => "text",
        Boolean => "bool",
        Int8 | Int16 | UInt8 => "int2",
        Int32 | UInt16 => "int4",
        Int64 | UInt32 => "int8",
        UInt64 => "numeric",
        Float16 | Float32 => "float4",
        Float64 => "float8",
        Decimal32(digits, scale) | Decimal64(digits, scale) | Decimal128(digits, scale) | Decimal256(digits, scale) => {
            return format!("numeric({digits}, {scale})");
        }
        Date32 | Date64 => "date",
        Time32(_) | Time64(_) => "time",
        Timestamp(_, None) => "timestamp",
        Timestamp(_, Some(_)) => "timestamptz",
        Duration(_) | Interval(_) => "interval",
        Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => "bytea",
        _ => return sql_type(item(field).unwrap()) + "[]",
    };
    name.to_owned()
}

/// The server does the calendar's arithmetic.
pub fn literal(field: &Field, cell: &Cell) -> String {
    let (data_type, name) = (value_type(field.data_type()), sql_type(field));
    let date = |days| format!("date '1970-01-01' + {days}");
    let untyped = match cell {
        Cell::Null => "null".to_owned(),
        Cell::List(cells) => format!("array[{}]", join(cells.iter().map(|cell| literal(item(field).unwrap(), cell)))),
        Cell::Bytes(bytes) if name == "uuid" => format!("'{}'", hex(bytes)),
        Cell::Bytes(bytes) if name == "bytea" => format!(r"'\x{}'", hex(bytes)),
        Cell::Bytes(bytes) => format!(r"convert_from('\x{}', 'UTF8')", hex(bytes)),
        Cell::Interval(months, days, ticks) => {
            let unit = if *data_type == Interval(IntervalUnit::DayTime) {
                TimeUnit::Millisecond
            } else {
                TimeUnit::Nanosecond
            };
            format!("'{months:+} months {days:+} days {:+} microseconds'", micros((*ticks).into(), unit))
        }
        Cell::Number(number) => match *data_type {
            Float16 | Float32 | Float64 => format!("'{:e}'", float(data_type, *number)),
            Decimal32(_, scale) | Decimal64(_, scale) | Decimal128(_, scale) | Decimal256(_, scale) => {
                format!("'{number}e{}'", -i16::from(scale))
            }
            Date32 => date(number.as_i128()),
            Date64 => date(number.as_i128() / 86_400_000),
            Time32(unit) | Time64(unit) => format!("'{}'", clock(micros(number.as_i128(), unit))),
            Timestamp(unit, _) => {
                let micros = micros(number.as_i128(), unit);
                format!(
                    "{} + time '{}'",
                    date(micros.div_euclid(MICROS_IN_DAY)),
                    clock(micros.rem_euclid(MICROS_IN_DAY))
                )
            }
            Duration(unit) => format!("'{} microseconds'", micros(number.as_i128(), unit)),
            _ => format!("'{number}'"),
        },
    };
    format!("cast({untyped} as {name})")
}

pub fn session(port: u16) -> Client {
    let mut client = Client::session(port);
    run(&mut client, "set timezone = 'UTC'");
    client
}

/// The server's messages up to ReadyForQuery, or its error.
pub fn answers(client: &mut Client) -> Result<Vec<Vec<u8>>, String> {
    let (mut messages, mut failure) = (Vec::new(), None);
    client.receive(|message| {
        if let Message::Backend(Backend::ErrorResponse(error)) = message {
            failure = Some(format!("{error:?}"));
        }
        messages.push(message.encode_to_vec().unwrap());
        message.name() != "ReadyForQuery"
    });
    failure.map_or(Ok(messages), Err)
}

#[track_caller]
pub fn run(client: &mut Client, sql: &str) -> Vec<Vec<u8>> {
    answers(client.send(Query::new(sql))).unwrap()
}

pub fn tagged(tag: u8, messages: &[Vec<u8>]) -> Vec<Vec<u8>> {
    messages.iter().filter(|message| message[0] == tag).cloned().collect()
}
