//! Values that a real server prints, reads and stores.

use protoenc::WireEncode;
use protoenc_mysql::*;

use crate::driver::Driver;
use crate::programs::{Database, is_mariadb};

const NO_FLAGS: ExecuteFlags = ExecuteFlags::empty();

pub fn connect(database: &Database, schema: &str) -> Driver {
    let mut driver =
        Driver::connect(database.port, Capabilities::DEPRECATE_EOF | Capabilities::MARIADB_STMT_BULK_OPERATIONS);
    driver.run(&format!("create database {schema}"));
    driver.run(&format!("use {schema}"));
    driver
}

fn printed(value: impl ToValue) -> String {
    String::from_utf8(TextRow::new([value]).encode_to_vec().unwrap()[1..].to_vec()).unwrap()
}

#[test]
fn doubles_are_printed_as_the_server_prints_them() {
    let Some(database) = Database::shared() else { return };
    let driver = &mut connect(&database, "doubles");
    let mut state = 1_u64;
    let mut random = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        state >> 4
    };
    for exponent in (-22..=22).chain([-320, -308, -101, -100, 99, 100, 307]) {
        // Every count of digits at every place of the point.
        let literals = (0..=17).map(|digits| {
            let (sign, fraction) = (if digits % 2 == 0 { "" } else { "-" }, format!("{:017}", random()));
            format!("{sign}{}.{}e{exponent}", 1 + random() % 9, &fraction[..digits])
        });
        let literals: Vec<_> = literals.collect();
        let ours: Vec<_> = literals.iter().map(|literal| printed(literal.parse::<f64>().unwrap())).collect();
        driver.send(Command::query(&format!("select {}", literals.join(", "))));
        driver.expect(&["ColumnCount", &ours.join("|")]);
    }
}

#[test]
fn bits_and_fractions_of_a_second_are_read_in_both_formats() {
    #[derive(Debug, PartialEq)]
    struct Stored {
        byte: u64,
        flag: bool,
        wide: u64,
        at: DateTime,
        span: Time,
    }
    row!(impl FromRow for Stored { byte, flag, wide, at, span });

    let Some(database) = Database::shared() else { return };
    let driver = &mut connect(&database, "bits");
    driver.run("create table t (byte bit(8), flag bit(1), wide bit(64), at datetime(6), span time(6))");
    driver.run("insert into t values (49, 1, ~1, '2024-01-02 00:00:00.000003', '00:00:00.000004')");
    let at = DateTime { microsecond: 3, ..Date { year: 2024, month: 1, day: 2 }.into() };
    let expected = Stored { byte: 49, flag: true, wide: !1, at, span: Time { microseconds: 4, ..Time::default() } };

    let statement_id = driver.prepare("select * from t");
    driver.send(Command::query("select * from t"));
    driver.execute(statement_id, NO_FLAGS, Parameters::default());
    let (mut types, mut rows) = (Vec::new(), Vec::new());
    while rows.len() < 2 {
        match driver.receive().message().unwrap().body {
            Body::ColumnDefinition(column) => {
                assert_eq!(ColumnDefinition41::new("", column.column_type).decimals, column.decimals);
                types.push(column.value_type());
            }
            Body::TextRow(row) => rows.push(row.values.parse_typed::<Stored>(&types).unwrap()),
            Body::BinaryRow(row) => rows.push(row.values.parse().unwrap()),
            _ => {}
        }
    }
    assert!(rows.iter().all(|row| *row == expected), "{rows:?}");
}

#[test]
fn a_parameter_of_any_column_type_arrives_and_so_does_the_next() {
    let Some(database) = Database::shared() else { return };
    let driver = &mut connect(&database, "parameters");
    driver.run("create table t (first varbinary(20), second int)");
    let statement_id = driver.prepare("insert into t values (?, ?)");
    let integers = [ColumnType::INT24, ColumnType::YEAR].map(|column_type| (column_type, Value::Int(1999)));
    let strings = [0, 15, 16, 242, 245, 246, 247, 248, 249, 250, 251, 252, 253, 254, 255];
    for (column_type, value) in
        strings.map(|code| (ColumnType(code), Value::Bytes(b"1999"))).into_iter().chain(integers)
    {
        driver.run("delete from t");
        let parameters = [Parameter::new(column_type, &value), Parameter::new(ColumnType::LONG, &42)];
        driver.execute(statement_id, NO_FLAGS, Parameters::new(&parameters));
        driver.execute(statement_id, NO_FLAGS, Parameters::new(&parameters).without_types());
        driver.expect(&["OK 1", "OK 1"]);
        if is_mariadb() {
            let (types, values) = (parameters.map(|p| p.value_type), [value, Value::Int(42)].map(BulkValue::Value));
            driver.send(Command::StmtBulkExecute(BulkExecute::new(statement_id, BulkRows::new(&types, &values))));
            driver.expect(&["OK 1"]);
        }
        driver.send(Command::query("select distinct * from t"));
        driver.expect(&["ColumnCount", "1999|42"]);
    }
}

/// Each way to pick one of every part.
fn spellings(parts: &[&[&str]]) -> Vec<String> {
    let extend = |starts: Vec<String>, part: &&[&str]| {
        starts.iter().flat_map(|start| part.iter().map(move |choice| format!("{start}{choice}"))).collect()
    };
    parts.iter().fold(vec![String::new()], extend)
}

/// Checks that each spelling is read, and as the value that the server stores for it.
#[track_caller]
fn assert_read_alike<T>(driver: &mut Driver, sql_type: &str, parts: &[&[&str]])
where
    T: for<'a> FromValue<'a> + PartialEq + std::fmt::Debug,
{
    let (spellings, read) = (spellings(parts), |text: &str| T::from_value(Value::Bytes(text.as_bytes())));
    let rows: Vec<_> = spellings.iter().enumerate().map(|(id, text)| format!("({id}, '{text}')")).collect();
    driver.run("drop table if exists t");
    driver.run(&format!("create table t (id int, value {sql_type}) engine = memory"));
    driver.run(&format!("insert into t values {}", rows.join(", ")));
    driver.send(Command::query("select value from t order by id"));
    for (text, stored) in spellings.iter().zip(&driver.answers(1 + spellings.len())[1..]) {
        assert_eq!(read(text), Ok(read(stored).unwrap()), "{text:?}");
    }
}

#[test]
fn text_parameters_are_read_as_the_server_reads_them() {
    let Some(database) = Database::shared() else { return };
    let driver = &mut connect(&database, "spellings");
    let space = &["", " "][..];
    let numbers = [space, &["", "+", "-"], &["0", "50", "0070"], &["", ".", ".00"], &["", "e2", "E+1", "e-1"], space];
    assert_read_alike::<i64>(driver, "bigint", &numbers);
    assert_read_alike::<f64>(driver, "double", &numbers);

    let years = &["2024", "24", "69", "70", "0999"][..];
    let clocks = &["", " 03:04:05", "T03:04:05.5", " 3:4:5.000001"][..];
    assert_read_alike::<DateTime>(driver, "datetime(6)", &[space, years, &["-01-02", "/1/2", ".12.31"], clocks, space]);
    assert_read_alike::<DateTime>(driver, "datetime(6)", &[years, &["0102"], &["", "030405", "235959.25"]]);
    assert_read_alike::<Date>(driver, "date", &[years, &["-01-02"], &["", " 00:00:00"]]);
    assert_read_alike::<Time>(
        driver,
        "time(6)",
        &[&["", "-"], &["", "1 ", "33 "], &["02:03:04", "2:3:4.5", "02:03"], space],
    );
    assert_read_alike::<Time>(driver, "time(6)", &[&["", "-"], &["4", "304", "1000304.5", "1 02"]]);
}
