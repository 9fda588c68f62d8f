//! Four clients read every type.

use std::error::Error;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use mysql::Value;
use mysql::prelude::Queryable;
use protoenc_conformance::process;
use tokio_postgres::types::{FromSql, Type};

use crate::columns::{self, Column};
use crate::mysql_programs;
use crate::postgres_programs::{Postgres, psql};
use crate::support::{self, Files};

const SQL: &str = "select * from every";

fn every() -> (Files, Vec<Column>) {
    let (files, columns) = (Files::new(), columns::all());
    let schema = Schema::new(columns.iter().map(|column| column.field.clone()).collect::<Vec<_>>());
    let arrays = columns.iter().map(|column| column.array.clone()).collect();
    files.arrow("every.arrow", &[RecordBatch::try_new(Arc::new(schema), arrays).unwrap()]);
    (files, columns)
}

/// Checks a line of names, a line of values and a line of NULLs.
fn assert_printed(lines: &[&str], separator: char, columns: &[Column], text: fn(&Column) -> &str) {
    let lines: Vec<Vec<_>> = lines.iter().map(|line| line.split(separator).collect()).collect();
    assert_eq!(lines.iter().map(Vec::len).collect::<Vec<_>>(), [columns.len(); 3]);
    for (index, column) in columns.iter().enumerate() {
        assert_eq!([0, 1, 2].map(|line| lines[line][index]), [column.field.name(), text(column), "NULL"]);
    }
}

#[test]
fn psql_prints_every_type() {
    let (files, columns) = every();
    let server = files.serve("postgres");
    let Some(mut psql) = psql(server.port()) else { return };
    let printed = process::run(psql.args(["--pset=footer=off", "--command", SQL]));
    assert_printed(&printed.lines().collect::<Vec<_>>(), '|', &columns, |column| column.postgres_text);
}

#[test]
fn the_mariadb_client_prints_every_type() {
    let (files, columns) = every();
    let server = files.serve("mysql");
    let Some(mut client) = mysql_programs::client(server.port()) else { return };
    let printed = process::run(client.args(["--raw", "--execute", SQL]));
    assert_printed(&printed.lines().collect::<Vec<_>>(), '\t', &columns, |column| column.mysql_text);
}

/// A value of any type, in binary format.
#[derive(Debug, PartialEq)]
struct Raw<'a>(&'a [u8]);

impl<'a> FromSql<'a> for Raw<'a> {
    fn from_sql(_: &Type, bytes: &'a [u8]) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self(bytes))
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}

#[tokio::test]
async fn tokio_postgres_reads_every_type_as_it_does_from_postgresql() {
    let (files, columns) = every();
    let server = files.serve("postgres");
    let client = support::postgres(&server).await;

    let rows = client.query(SQL, &[]).await.unwrap();
    let names: Vec<_> = rows[0].columns().iter().map(|column| column.name()).collect();
    let text = support::postgres_rows(&client, SQL).await.unwrap();
    assert_printed(&[&names.join("|"), &text[0], &text[1]], '|', &columns, |column| column.postgres_text);
    assert_eq!((rows.len(), text.len()), (2, 2));
    assert_eq!(rows[0].get::<_, i64>("u32"), 4_294_967_295);
    assert_eq!(rows[0].get::<_, Vec<&str>>("words"), ["a b", "", "\"", "c"]);

    // The real server says what each expected text is in binary.
    let Some(real) = Postgres::start() else { return };
    let real = support::connect(tokio_postgres::Config::new().port(real.port).user("trusted").dbname("postgres"))
        .await
        .unwrap();
    for (index, Column { field, postgres_type, postgres_text, .. }) in columns.iter().enumerate() {
        let cast = format!("select nullif($${postgres_text}$$, 'NULL')::{postgres_type}");
        let expected = real.query_one(&cast, &[]).await.unwrap();
        assert_eq!(rows[0].columns()[index].type_(), expected.columns()[0].type_(), "{}", field.name());
        let values = [&rows[0], &rows[1]].map(|row| row.get::<_, Option<Raw<'_>>>(index));
        assert_eq!(values, [expected.get(0), None], "{}", field.name());
    }
}

#[test]
fn the_mysql_crate_reads_every_type() {
    let (files, columns) = every();
    let server = files.serve("mysql");
    let mut client = support::mysql(&server);
    let text: Vec<mysql::Row> = client.query(SQL).unwrap();
    let binary: Vec<mysql::Row> = client.exec(SQL, ()).unwrap();
    assert_eq!((text.len(), binary.len(), text[0].len()), (2, 2, columns.len()));
    assert_eq!(text[0].columns(), binary[0].columns());
    for (index, Column { field, mysql_type, mysql_text, mysql_value, .. }) in columns.into_iter().enumerate() {
        let (name, described) = (field.name(), &text[0].columns_ref()[index]);
        assert_eq!((&*described.name_str(), described.column_type()), (&**name, mysql_type));
        assert_eq!(described.table_str(), "every");
        let as_text = if mysql_text == "NULL" { Value::NULL } else { mysql_text.into() };
        assert_eq!([&text[0][index], &text[1][index]], [&as_text, &Value::NULL], "{name}");
        assert_eq!([&binary[0][index], &binary[1][index]], [&mysql_value.unwrap_or(as_text), &Value::NULL], "{name}");
    }
}
