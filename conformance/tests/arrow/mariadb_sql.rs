//! Types and values in MariaDB's SQL, and a session to run it in.

use std::io::{Read, Write};
use std::net::TcpStream;

use arrow_schema::DataType::*;
use arrow_schema::{Field, TimeUnit};
use protoenc_mysql::Capabilities;

use crate::cells::{Cell, Domain, MICROS_IN_DAY, float, item, micros, value_type};
use crate::mysql_driver::Driver;
use crate::tables::{clock, hex, join};

/// The server's arithmetic has no leap day in the year 0, so the dates start after it.
pub const DOMAIN: Domain = Domain {
    dates: (-719_162, 2_932_896),
    last_timestamp_day: 2_932_896,
    longest_micros: 839 * 3_600_000_000 - 1,
    has_odd_floats: false,
    has_nul_in_text: true,
    has_ragged_lists: true,
};

/// `None` if the server has no such type, or would spell it in its own way.
pub fn sql_type(field: &Field) -> Option<String> {
    let timed = |name, unit| {
        Some(format!(
            "{name}({})",
            [TimeUnit::Second, TimeUnit::Millisecond].iter().take_while(|known| **known != unit).count() * 3
        ))
    };
    let name = match *value_type(field.data_type()) {
        _ if field.extension_type_name().is_some() => "varchar(100)",
        Null => "int",
        Boolean => "bool",
        Int8 => "tinyint",
        Int16 => "smallint",
        Int32 => "int",
        Int64 => "bigint",
        UInt8 => "tinyint unsigned",
        UInt16 => "smallint unsigned",
        UInt32 => "int unsigned",
        UInt64 => "bigint unsigned",
        Float16 | Float32 => "float",
        Float64 => "double",
        Decimal32(digits, scale) | Decimal64(digits, scale) | Decimal128(digits, scale) | Decimal256(digits, scale) => {
            let digits = digits + scale.min(0).unsigned_abs();
            return (digits <= 65 && scale <= 30).then(|| format!("decimal({digits}, {})", scale.max(0)));
        }
        Date32 | Date64 => "date",
        Time32(unit) | Time64(unit) | Duration(unit) => return timed("time", unit),
        Timestamp(unit, None) => return timed("datetime", unit),
        Timestamp(unit, Some(_)) => return timed("timestamp", unit),
        Interval(_) => return None,
        Utf8 | LargeUtf8 | Utf8View => "varchar(600)",
        Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => "varbinary(600)",
        _ if value_type(item(field)?.data_type()).is_integer() => "varchar(100)",
        _ => return None,
    };
    Some(name.to_owned())
}

pub fn literal(field: &Field, cell: &Cell) -> String {
    let data_type = value_type(field.data_type());
    let date = |days| format!("date '1970-01-01' + interval {days} day");
    match cell {
        Cell::Null => "null".to_owned(),
        Cell::List(cells) => {
            format!("json_compact(json_array({}))", join(cells.iter().map(|cell| literal(item(field).unwrap(), cell))))
        }
        Cell::Bytes(bytes) if field.extension_type_name() == Some("arrow.uuid") => {
            format!("'{}'", [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hex(&bytes[group])).join("-"))
        }
        Cell::Bytes(bytes) => format!("x'{}'", hex(bytes)),
        Cell::Interval(..) => panic!("MariaDB has no intervals"),
        Cell::Number(number) => match *data_type {
            Float16 | Float32 | Float64 => format!("{:e}", float(data_type, *number)),
            Decimal32(_, scale) | Decimal64(_, scale) | Decimal128(_, scale) | Decimal256(_, scale) => {
                format!("'{number}e{}'", -i16::from(scale))
            }
            Date32 => date(number.as_i128()),
            Date64 => date(number.as_i128() / 86_400_000),
            Time32(unit) | Time64(unit) | Duration(unit) => format!("'{}'", clock(micros(number.as_i128(), unit))),
            Timestamp(unit, _) => {
                let micros = micros(number.as_i128(), unit);
                let (day, time) = (micros.div_euclid(MICROS_IN_DAY), micros.rem_euclid(MICROS_IN_DAY));
                format!("timestamp({}, '{}')", date(day), clock(time))
            }
            _ => number.to_string(),
        },
    }
}

/// A connection whose packets are kept as they arrive, with their headers.
pub struct Session(TcpStream);

pub struct ResultSet {
    pub definitions: Vec<Vec<u8>>,
    pub rows: Vec<Vec<u8>>,
}

impl Session {
    pub fn connect(port: u16, schema: &str) -> Self {
        let mut driver = Driver::connect(port, Capabilities::empty());
        driver.run(&format!("create database {schema} character set utf8mb4"));
        driver.run(&format!("use {schema}"));
        Self(driver.socket)
    }

    fn send(&mut self, command: u8, rest: &[u8]) -> Vec<u8> {
        self.0.write_all(&[&(1 + rest.len() as u32).to_le_bytes()[..], &[command], rest].concat()).unwrap();
        self.packet()
    }

    fn packet(&mut self) -> Vec<u8> {
        let mut packet = vec![0; 4];
        self.0.read_exact(&mut packet).unwrap();
        packet.resize(4 + u32::from_le_bytes([packet[0], packet[1], packet[2], 0]) as usize, 0);
        self.0.read_exact(&mut packet[4..]).unwrap();
        assert!(packet.get(4) != Some(&0xff), "{}", packet.escape_ascii());
        packet
    }

    fn up_to_eof(&mut self) -> Vec<Vec<u8>> {
        std::iter::repeat_with(|| self.packet()).take_while(|packet| packet.len() != 9 || packet[4] != 0xfe).collect()
    }

    pub fn run(&mut self, sql: &str) {
        assert_eq!(self.send(0x03, sql.as_bytes())[4], 0);
    }

    pub fn select(&mut self, sql: &str, is_binary: bool) -> ResultSet {
        if is_binary {
            let prepared = self.send(0x16, sql.as_bytes());
            self.up_to_eof();
            self.send(0x17, &[&prepared[5..9], b"\0\x01\0\0\0"].concat());
        } else {
            self.send(0x03, sql.as_bytes());
        }
        ResultSet { definitions: self.up_to_eof(), rows: self.up_to_eof() }
    }
}

/// The values in the packet of a text row.
pub fn text_values(packet: &[u8]) -> Vec<Option<&[u8]>> {
    let (mut rest, mut values) = (&packet[4..], Vec::new());
    while let Some(first) = rest.first() {
        let (start, len) = match first {
            0xfb => (1, 0),
            0xfc => (3, u16::from_le_bytes([rest[1], rest[2]]).into()),
            0xfd => (4, u32::from_le_bytes([rest[1], rest[2], rest[3], 0]) as usize),
            _ => (1, usize::from(*first)),
        };
        values.push((*first != 0xfb).then_some(&rest[start..start + len]));
        rest = &rest[start + len..];
    }
    values
}

/// Cuts rows that are each less than 16 MiB apart.
pub fn packets(mut bytes: &[u8]) -> Vec<&[u8]> {
    let mut packets = Vec::new();
    while let [low, middle, high, ..] = *bytes {
        let (packet, rest) = bytes.split_at(4 + u32::from_le_bytes([low, middle, high, 0]) as usize);
        packets.push(packet);
        bytes = rest;
    }
    packets
}
