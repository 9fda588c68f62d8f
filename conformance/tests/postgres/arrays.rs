//! Generated arrays against a real server, which is sent them in one format and answers in the other.
//!
//! `PROTOENC_ARRAY_ROUNDS` multiplies the number of cases.

use std::fmt::Debug;

use fastrand::Rng;
use protoenc::WireEncode;
use protoenc_postgres::*;

use crate::arrays_input;
use crate::programs::Postgres;
use crate::typed::{echo, select, session};
use crate::wire::Client;

pub fn rounds() -> usize {
    std::env::var("PROTOENC_ARRAY_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

/// An array of 1 to 6 dimensions, with or without NULLs and unusual bounds.
pub fn generate<T>(random: &mut Rng, mut element: impl FnMut(&mut Rng) -> T) -> Array<Option<T>> {
    let (depth, has_bounds, has_nulls) = (random.usize(1..=6), random.u8(..3) == 0, random.bool());
    let dimension = |_| {
        let len = random.usize(usize::from(depth > 2)..=[0, 12, 4, 3, 2, 2, 2][depth]);
        let bounds = [1, 0, -1, -10, 1000, i32::MIN, i32::MAX - len as i32];
        Dimension { len, lower_bound: if has_bounds { random.choice(bounds).unwrap() } else { 1 } }
    };
    let dimensions: Vec<_> = (0..depth).map(dimension).collect();
    let count = dimensions.iter().map(|dimension| dimension.len).product();
    let elements = (0..count).map(|_| (!has_nulls || random.u8(..4) > 0).then(|| element(random)));
    Array::new(&dimensions, elements.collect()).unwrap()
}

pub fn awkward_text(random: &mut Rng) -> String {
    const PIECES: [&str; 24] = [
        "NULL",
        "null",
        "nUlL",
        "{",
        "}",
        ",",
        ";",
        "\"",
        "\\",
        " ",
        "\t",
        "\n",
        "\x0b",
        "\x0c",
        "\r",
        "\x1c",
        "\u{85}",
        "\u{a0}",
        "[1:2]=",
        "'",
        "a",
        "b",
        "ß",
        "\u{1f600}",
    ];
    let most = if random.u8(..40) == 0 { 600 } else { 3 };
    (0..random.usize(..=most)).map(|_| random.choice(PIECES).unwrap()).collect()
}

fn assert_server_agrees<T>(client: &mut Client, mut element: impl FnMut(&mut Rng) -> T)
where
    T: Typed + Clone + Debug + PartialEq + Into<Value<'static>> + EncodeValue<Text> + EncodeValue<Binary>,
    T: for<'a> DecodeValue<'a, Text> + for<'a> DecodeValue<'a, Binary>,
{
    const BATCH: usize = 60;
    let random = &mut Rng::with_seed(T::TYPE.oid.into());
    for _ in 0..rounds() {
        let arrays: Vec<_> = (0..BATCH).map(|_| generate(random, &mut element)).collect();
        let values: Vec<Value<'_>> = arrays.iter().cloned().map(Value::from).collect();
        for (from, to) in [([Format::BINARY], [Format::TEXT]), ([Format::TEXT], [Format::BINARY])] {
            let bind = TypedBind { parameter_formats: &from, result_formats: &to, ..TypedBind::new("", &arrays) };
            let reply = select(client, &echo(BATCH), &[Array::<T>::TYPE.oid; BATCH], bind).unwrap();
            let theirs = DataRow::new(reply.values(0)).encode_to_vec().unwrap().escape_ascii().to_string();
            let mut warm = Vec::with_capacity(1 << 20);
            MixedRow::new(&to, &values).encode(&mut warm).unwrap();
            for ours in [MixedRow::new(&to, &arrays).encode_to_vec().unwrap(), warm] {
                assert_eq!(ours.escape_ascii().to_string(), theirs);
            }
            assert_eq!(reply.rows::<Vec<Array<Option<T>>>>()[0], arrays);
            assert_eq!(reply.rows::<Vec<Value<'_>>>()[0], values);
        }
    }
}

/// A number of any size and sign.
fn integer(random: &mut Rng) -> i64 {
    random.i64(..) >> random.u32(..64)
}

/// One of `edges` now and then, and otherwise the first that `make` gives.
fn or_edge<T: Clone>(random: &mut Rng, edges: &[T], make: impl Fn(i64) -> Option<T>) -> T {
    if random.u8(..5) == 0 {
        return random.choice(edges).unwrap().clone();
    }
    std::iter::repeat_with(|| integer(random)).find_map(make).unwrap()
}

fn json(random: &mut Rng) -> String {
    let texts = ["null", "1", "\"\"", "\"NULL\"", "{}", "[]", "[1, 2]", r#"{"a": "\"\\", "b": [null]}"#];
    random.choice(texts).unwrap().to_owned()
}

#[test]
fn arrays_are_exactly_the_servers() {
    let Some(postgres) = Postgres::start() else { return };
    let client = &mut session(&postgres);
    every_type_is_written_and_read(client);
    arrays_input::text_is_read_as_the_server_reads_it(client);
    arrays_input::binary_is_read_as_the_server_reads_it(client);
}

fn every_type_is_written_and_read(client: &mut Client) {
    assert_server_agrees(client, Rng::bool);
    assert_server_agrees(client, |random| integer(random) as i16);
    assert_server_agrees(client, |random| integer(random) as i32);
    assert_server_agrees(client, integer);
    assert_server_agrees(client, |random| integer(random) as u32);
    assert_server_agrees(client, |random| integer(random) as u64);
    assert_server_agrees(client, |random| or_edge(random, &[f32::INFINITY, -0.0], |n| Some(n as f32 / 7.0)));
    assert_server_agrees(client, |random| or_edge(random, &[f64::NEG_INFINITY, 5e-324], |n| Some(n as f64 / 7.0)));
    assert_server_agrees(client, awkward_text);
    assert_server_agrees(client, |random| (0..random.usize(..20)).map(|_| random.u8(..)).collect::<Vec<_>>());
    assert_server_agrees(client, |random| {
        or_edge(random, &[Numeric::NAN, Numeric::NEG_INFINITY], |n| Some(Numeric::new(n.into(), (n % 30) as i16)))
    });
    assert_server_agrees(client, |random| or_edge(random, &[Date::MIN, Date::INFINITY], Date::from_unix_days));
    assert_server_agrees(client, |random| or_edge(random, &[Time::MAX], Time::from_micros));
    assert_server_agrees(client, |random| {
        or_edge(random, &[Timestamp::MIN, Timestamp::MAX, Timestamp::NEG_INFINITY], Timestamp::from_unix_micros)
    });
    assert_server_agrees(client, |random| {
        or_edge(random, &[Timestamptz::MIN, Timestamptz::INFINITY], Timestamptz::from_unix_micros)
    });
    assert_server_agrees(client, |random| Interval::new(random.i32(-20..20), random.i32(-1..2), integer(random) / 2));
    assert_server_agrees(client, |random| Uuid(random.u128(..).to_be_bytes()));
    assert_server_agrees(client, |random| Json(json(random)));
    assert_server_agrees(client, |random| Jsonb(json(random)));
    assert_server_agrees(client, |random| {
        let (v4, v6) =
            (random.u32(..).to_be_bytes().into(), (random.u128(..) >> random.u32(..128)).to_be_bytes().into());
        Inet::new(if random.bool() { v4 } else { v6 }, random.u8(..=32)).unwrap()
    });
}
