//! Decimals, times, computed values and other crates' types against a real server, which works each value out from an
//! expression of its own. `PROTOENC_SQL_CASES` sets how many values of each kind are generated.

use std::fmt::Debug;

use fastrand::Rng;
use protoenc::{Formatted, WireEncode};
use protoenc_mysql::*;

use crate::driver::Driver;
use crate::programs::{Database, is_mariadb};
use crate::values::connect;

const SECOND: i64 = 1_000_000;
const DAY: i64 = 86_400 * SECOND;

fn cases() -> usize {
    std::env::var("PROTOENC_SQL_CASES").map_or(2000, |cases| cases.parse().unwrap())
}

/// Stores each value from its expression and as a parameter, and checks that the two are the same. Then checks that
/// the server's rows are our bytes in both formats, and hands their values to `read`. Returns the column's definition.
fn check_with<T: ToValue + Sync>(
    driver: &mut Driver,
    sql_type: &str,
    values: &[(String, T)],
    read: impl Fn(Value<'_>, &T),
) -> ColumnDefinition41<'static> {
    driver.run("drop table if exists t");
    driver.run(&format!(
        "create table t (id int primary key, stated {sql_type} null, sent {sql_type} null) engine = myisam"
    ));
    let rows: Vec<_> = values.iter().enumerate().map(|(id, (sql, _))| format!("({id}, {sql}, null)")).collect();
    driver.run(&format!("insert into t values {}", rows.join(",")));

    let select = driver.prepare("select stated from t order by id");
    driver.send(Command::query("select stated from t order by id"));
    driver.execute(select, ExecuteFlags::empty(), Parameters::default());
    let mut column = ColumnDefinition41::new("", ColumnType::NULL);
    for (sql, value) in values.iter().chain(values) {
        loop {
            let (frame, ours) = (driver.receive(), [PaddedTime(value, column.decimals)]);
            let (bytes, theirs) = match frame.message().unwrap().body {
                Body::ColumnDefinition(ColumnDefinition41 {
                    collation,
                    column_length,
                    column_type,
                    flags,
                    decimals,
                    ..
                }) => {
                    column = ColumnDefinition41 { collation, column_length, column_type, flags, decimals, ..column };
                    continue;
                }
                Body::TextRow(row) => {
                    (TextRow::new(ours).encode_to_vec(), row.values.iter().flatten().map(Value::Bytes).next())
                }
                Body::BinaryRow(row) => (BinaryRow::new(row.types, ours).encode_to_vec(), row.values.iter().next()),
                Body::ColumnCount(_) | Body::Ok(_) => continue,
                other => panic!("{other:?}"),
            };
            assert!(bytes.unwrap() == frame.payload(), "{sql_type} {sql}: {theirs:?}");
            read(theirs.unwrap(), value);
            break;
        }
    }

    driver.expect(&[]);

    let update = driver.prepare("update t set sent = ? where id = ?");
    for (chunk, values) in values.chunks(100).enumerate() {
        for (id, (_, value)) in (chunk as u32 * 100..).zip(values) {
            let parameters = [Parameter::new(column.value_type(), value), Parameter::new(ColumnType::LONG, &id)];
            driver.execute(update, ExecuteFlags::empty(), Parameters::new(&parameters));
        }
        driver.expect(&vec!["OK 1"; values.len()]);
    }
    driver.send(Command::query("select id, stated, sent from t where not stated <=> sent"));
    driver.expect(&["ColumnCount"]);
    column
}

/// The same for values that have to read back equal.
fn check<T>(
    driver: &mut Driver,
    sql_type: &str,
    values: impl Iterator<Item = (String, T)>,
) -> ColumnDefinition41<'static>
where
    T: ToValue + Sync + for<'a> FromValue<'a> + PartialEq + Debug,
{
    check_with(driver, sql_type, &Vec::from_iter(values), |theirs, ours| {
        assert_eq!(T::from_value(theirs).unwrap(), *ours)
    })
}

/// Signed numbers of up to `precision` digits: the ends of the range, every power of ten, and `count` others.
fn unscaled(rng: &mut Rng, precision: usize, count: usize) -> Vec<String> {
    let mut numbers = vec!["0".to_owned(), "9".repeat(precision)];
    numbers.extend((0..precision).map(|zeroes| format!("1{}", "0".repeat(zeroes))));
    numbers.extend((0..count / 2).map(|_| (0..rng.usize(1..=precision)).map(|_| rng.digit(10)).collect()));
    numbers.into_iter().flat_map(|digits| [format!("-{digits}"), digits]).collect()
}

#[test]
fn decimals_of_every_size() {
    let Some(database) = Database::shared() else { return };
    let (driver, rng) = (&mut connect(&database, "decimals"), &mut Rng::with_seed(1));
    let finest = if is_mariadb() { 38 } else { 30 };
    let mut shapes = vec![(1, 0), (1, 1), (10, 2), (38, 10), (finest, finest), (65, 0), (65, finest)];
    shapes.extend(
        (0..3 + cases() / 1000)
            .map(|_| rng.u8(1..=65))
            .collect::<Vec<_>>()
            .into_iter()
            .map(|precision| (precision, rng.u8(..=precision.min(finest)))),
    );
    for &(precision, scale) in &shapes {
        let values = unscaled(rng, precision.into(), cases() / shapes.len()).into_iter().map(|digits| {
            let spelled = format!("{digits}e-{scale}");
            let number =
                digits.parse().map_or_else(|_| spelled.parse().unwrap(), |small| Decimal::new(small, scale as i8));
            (format!("'{spelled}'"), number)
        });
        let column = check(driver, &format!("decimal({precision}, {scale})"), values);
        assert_eq!((column, column.precision()), (ColumnDefinition41::decimal("", precision, scale), Some(precision)));
    }

    let hundreds =
        (0..=60).map(|zeroes| (format!("'123e{zeroes}'"), Decimal::new(123, -zeroes).with_scale(2).unwrap()));
    assert_eq!(check(driver, "decimal(65, 2) unsigned", hundreds).precision(), Some(65));
}

#[test]
fn an_expression_with_more_digits_than_a_column_is_read_and_sent_on() {
    let Some(database) = Database::shared() else { return };
    let driver = &mut connect(&database, "long_decimals");
    let nines = "9".repeat(65);
    driver.send(Command::query(&format!("select {nines} * 1000000000000000, -{nines} - 0.123456789")));
    for text in driver.answers(2)[1].split('|') {
        assert!(text.len() > 75 || !is_mariadb(), "{text}");
        assert_eq!(TextRow::new([text.parse::<Decimal>().unwrap()]).encode_to_vec().unwrap()[1..], *text.as_bytes());
    }
}

/// Counts from `first` to `last` in steps of `unit`: both ends, those around zero, and `count` others.
fn counts(rng: &mut Rng, first: i64, last: i64, unit: i64, count: usize) -> impl Iterator<Item = i64> {
    let edges = [first, last, 0, unit, -unit, SECOND, 60 * SECOND, DAY, 100 * 3600 * SECOND];
    let all = edges.into_iter().chain((0..count).map(move |_| rng.i64(first..=last)));
    all.map(move |count| count / unit * unit).filter(move |count| (first..=last).contains(count))
}

/// From the year 1, since the servers' calendar has no leap day in the year 0.
fn moments(rng: &mut Rng, unit: i64, count: usize) -> impl Iterator<Item = (String, i64)> {
    counts(rng, -719_162 * DAY, 2_932_897 * DAY - 1, unit, count).map(|micros| {
        let (days, rest) = (micros.div_euclid(DAY), micros.rem_euclid(DAY));
        (format!("timestamp '1970-01-01 00:00:00' + interval {days} day + interval {rest} microsecond"), micros)
    })
}

fn spans(rng: &mut Rng, unit: i64, count: usize) -> impl Iterator<Item = (String, i64)> {
    let longest = 839 * 3600 * SECOND - if is_mariadb() { 1 } else { SECOND };
    counts(rng, -longest, longest, unit, count).map(|micros| (format!("sec_to_time({micros} * 0.000001)"), micros))
}

fn times_of_day(rng: &mut Rng, count: usize) -> impl Iterator<Item = (String, i64)> {
    counts(rng, 0, DAY - 1, 1, count).map(|micros| (format!("sec_to_time({micros} * 0.000001)"), micros))
}

fn instants(rng: &mut Rng, count: usize) -> impl Iterator<Item = (String, i64)> {
    counts(rng, SECOND, (SECOND << 31) - 1, 1, count)
        .map(|micros| (format!("from_unixtime({micros} * 0.000001)"), micros))
}

fn made<T>(cases: impl Iterator<Item = (String, i64)>, make: impl Fn(i64) -> T) -> impl Iterator<Item = (String, T)> {
    cases.map(move |(sql, micros)| (sql, make(micros)))
}

#[test]
fn dates_and_times_with_every_count_of_decimals() {
    let Some(database) = Database::shared() else { return };
    let (driver, rng) = (&mut connect(&database, "times"), &mut Rng::with_seed(2));
    check(driver, "date", made(moments(rng, DAY, cases()), |micros| Date::from_unix_days(micros / DAY).unwrap()));
    for decimals in 0..=6 {
        let (unit, count) = (10_i64.pow(6 - decimals), cases() / 7);
        let moments = made(moments(rng, unit, count), |micros| DateTime::from_unix_micros(micros).unwrap());
        check(driver, &format!("datetime({decimals})"), moments);
        check(
            driver,
            &format!("time({decimals})"),
            made(spans(rng, unit, count), |micros| Time::from_micros(micros).unwrap()),
        );
    }
    driver.run("set sql_mode = ''");
    let odd = [(0, 0, 0), (0, 1, 1), (2024, 0, 0), (2024, 2, 0)].map(|(year, month, day)| Date { year, month, day });
    check(
        driver,
        "date",
        odd.into_iter().map(|date| (format!("'{:04}-{}-{}'", date.year, date.month, date.day), date)),
    );
}

#[test]
fn chrono_and_jiff() {
    use jiff::{SignedDuration, Timestamp, civil};

    let Some(database) = Database::shared() else { return };
    let (driver, rng, count) = (&mut connect(&database, "libraries"), &mut Rng::with_seed(3), cases() / 10);
    driver.run("set time_zone = '+00:00'");

    let utc = |micros| chrono::DateTime::from_timestamp_micros(micros).unwrap();
    let india = chrono::FixedOffset::east_opt(19_800).unwrap();
    check(driver, "date", made(moments(rng, DAY, count), |micros| utc(micros).date_naive()));
    check(driver, "datetime(6)", made(moments(rng, 1, count), |micros| utc(micros).naive_utc()));
    check(driver, "timestamp(6)", made(instants(rng, count), utc));
    check(driver, "timestamp(6)", made(instants(rng, count), |micros| utc(micros).with_timezone(&india)));
    check(driver, "time(6)", made(times_of_day(rng, count), |micros| utc(micros).time()));
    check(driver, "time(6)", made(spans(rng, 1, count), chrono::TimeDelta::microseconds));

    let local = |micros| civil::date(1970, 1, 1).at(0, 0, 0, 0) + SignedDuration::from_micros(micros);
    check(driver, "date", made(moments(rng, DAY, count), |micros| local(micros).date()));
    check(driver, "datetime(6)", made(moments(rng, 1, count), local));
    check(driver, "timestamp(6)", made(instants(rng, count), |micros| Timestamp::from_microsecond(micros).unwrap()));
    check(driver, "time(6)", made(times_of_day(rng, count), |micros| local(micros).time()));
    check(driver, "time(6)", made(spans(rng, 1, count), SignedDuration::from_micros));
}

#[test]
fn rust_decimal_and_uuid() {
    let Some(database) = Database::shared() else { return };
    let (driver, rng) = (&mut connect(&database, "numbers_and_ids"), &mut Rng::with_seed(4));
    for scale in [0, 5, 28] {
        let values = unscaled(rng, 28, cases() / 10).into_iter().map(|digits| {
            (
                format!("'{digits}e-{scale}'"),
                rust_decimal::Decimal::from_i128_with_scale(digits.parse().unwrap(), scale),
            )
        });
        check(driver, &format!("decimal(28, {scale})"), values);
    }
    if is_mariadb() {
        let ids = (0..cases() / 10).map(|_| uuid::Builder::from_random_bytes(rng.u128(..).to_be_bytes()).into_uuid());
        check(driver, "uuid", ids.chain([uuid::Uuid::nil()]).map(|id| (format!("x'{:032x}'", id.as_u128()), id)));
    }
}

#[test]
fn computed_text_on_both_sides_of_each_longer_length() {
    struct Repeated(usize);

    impl std::fmt::Display for Repeated {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            (0..self.0).step_by(7).try_for_each(|at| f.write_str(&"abcdefg"[..(self.0 - at).min(7)]))
        }
    }

    let Some(database) = Database::shared() else { return };
    let driver = &mut connect(&database, "computed");
    let lengths = [0, 1, 250, 251, 252, 65_535, 65_536, 200_000];
    let values = lengths.map(|len| (format!("left(repeat('abcdefg', 30000), {len})"), Formatted(Repeated(len))));
    check_with(driver, "mediumblob", &values, |theirs, ours| {
        assert!(theirs == Value::Bytes(ours.0.to_string().as_bytes()))
    });
}

#[test]
fn an_error_displays_as_the_command_line_client_prints_it() {
    let Some(database) = Database::shared() else { return };
    let Some(mut client) = crate::programs::client(database.port) else { return };
    let driver = &mut connect(&database, "errors");
    driver.send(Command::query("select * from errors.missing"));
    let frame = driver.receive();
    let Body::Err(packet) = frame.message().unwrap().body else { panic!("{frame:?}") };
    let output = client.args(["--user=trusted", "-e", "select * from errors.missing"]).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stderr).replace(" at line 1", "");
    assert_eq!(printed.lines().last(), Some(&*ServerError::from(packet).to_string()));
}
