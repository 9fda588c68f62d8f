//! What MySQL has no type for is sent to it as text: JSON, ISO 8601, long decimals. PostgreSQL reads those back.

use arrow_schema::DataType::*;
use arrow_schema::Field;
use protoenc_mysql::Sequence;

use crate::cells::{Cell, Domain, item, value_type};
use crate::mariadb::encoder;
use crate::mariadb_sql::{self, packets, text_values};
use crate::postgres_programs::Postgres;
use crate::postgres_sql::{literal, run, session, sql_type, tagged};
use crate::tables::{hex, join, tables};

/// The conditions for the JSON value `json` to be `cell`.
fn conditions(json: &str, field: &Field, cell: &Cell) -> String {
    let (name, text) = (sql_type(field), format!("{json} #>> '{{}}'"));
    let read = match cell {
        Cell::Null => return format!("json_typeof({json}) = 'null'"),
        Cell::List(cells) => {
            let each = cells.iter().enumerate();
            let each = each.map(|(index, cell)| {
                format!(" and {}", conditions(&format!("{json} -> {index}"), item(field).unwrap(), cell))
            });
            return format!("json_array_length({json}) = {}{}", cells.len(), each.collect::<String>());
        }
        _ if name == "json" => json.to_owned(),
        _ if name == "bytea" => format!("decode({text}, 'hex')"),
        _ => format!("cast({text} as {name})"),
    };
    format!("({read})::text = {}::text", literal(field, cell))
}

/// A MySQL decimal has at most 81 digits, the zeros of a negative scale included.
fn is_writable(field: &Field) -> bool {
    match *value_type(field.data_type()) {
        Decimal32(digits, scale) | Decimal64(digits, scale) | Decimal128(digits, scale) | Decimal256(digits, scale) => {
            i16::from(digits) - i16::from(scale) <= 81
        }
        _ => item(field).is_none_or(is_writable),
    }
}

#[test]
fn text_for_the_types_that_mysql_lacks_reads_back_as_the_value() {
    let Some(postgres) = Postgres::start() else { return };
    let client = &mut session(postgres.port);
    run(client, "set intervalstyle = iso_8601");
    let domain = Domain { has_nul_in_text: false, ..mariadb_sql::DOMAIN };
    for table in tables(domain, 1, |field| mariadb_sql::sql_type(field).is_none() && is_writable(field)) {
        // Lists are written one value at a time, so a few rows tell as much as many.
        let (field, batch) = (table.fields().next().unwrap(), table.batch.slice(0, table.batch.num_rows().min(30)));
        let [text, binary] = [false, true].map(|is_binary| {
            let mut out = Vec::new();
            encoder(&table, is_binary).encode(&batch, &mut Sequence(0), &mut out).unwrap();
            out
        });
        let (text, binary) = (packets(&text), packets(&binary));
        assert_eq!((text.len(), binary.len()), (batch.num_rows(), batch.num_rows()));

        let checks = text.into_iter().zip(binary).zip(&table.cells[0]).map(|((text, binary), cell)| {
            let [Some(value)] = text_values(text)[..] else {
                assert_eq!((cell, &text[4..], &binary[4..]), (&Cell::Null, &b"\xfb"[..], &b"\0\x04"[..]));
                return "(null)".to_owned();
            };
            assert_eq!(binary[4..], [b"\0\0", &text[4..]].concat());
            let condition = match cell {
                Cell::List(_) => conditions("ours::json", field, cell),
                _ => format!("ours = {}::text", literal(field, cell)),
            };
            format!(
                r"((select ours from convert_from('\x{}', 'UTF8') ours where ({condition}) is not true))",
                hex(value)
            )
        });
        let sql = format!("select * from (values {}) checks (wrong) where wrong is not null", join(checks));
        let wrong = tagged(b'D', &run(client, &sql));
        assert!(wrong.is_empty(), "{field}, {}: {}", table.label, wrong[0].escape_ascii());
    }
}
