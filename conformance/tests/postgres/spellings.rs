//! A value decodes exactly if a real server takes it as a parameter, and to what the server makes of it.

use std::collections::BTreeSet;

use proptest::prelude::RngCore;
use proptest::test_runner::TestRng;
use protoenc::{List, WireEncode};
use protoenc_postgres::*;

use crate::programs::Postgres;
use crate::wire::{Client, execute, parse, seeded};

const XID8: Type = Type { oid: 5069, size: 8 };
/// White space, and what only looks like it.
const SPACES: [&str; 11] = [" ", "  ", "\t", "\n", "\x0b", "\x0c", "\r", "\x08", "\x0e", "\u{a0}", "\0"];

pub type Spellings = BTreeSet<Vec<u8>>;

/// What the server makes of each spelling, in binary format.
pub fn ask(client: &mut Client, data_type: Type, format: Format, spellings: &[&Vec<u8>]) -> Vec<Option<Vec<u8>>> {
    assert_eq!(client.send(parse("", "select $1", &[data_type.oid])).send(SyncMessage).replies()[0], "ParseComplete");
    let (formats, mut values) = ([format], Vec::new());
    for batch in spellings.chunks(100) {
        let mut bytes = Vec::new();
        for spelling in batch {
            let (parameter_formats, result_formats) = (List::new(&formats), List::new(&[Format::BINARY]));
            let (portal, statement, parameters) = ("".into(), "".into(), [Some(&spelling[..])]);
            Bind { portal, statement, parameter_formats, parameters, result_formats }.encode(&mut bytes).unwrap();
            execute("", 0).encode(&mut bytes).and_then(|_| SyncMessage.encode(&mut bytes)).unwrap();
        }
        let end = values.len() + batch.len();
        client.send_bytes(&bytes).receive(|message| {
            match message {
                Message::Backend(Backend::DataRow(row)) => {
                    values.extend(row.values.iter().map(|cell| cell.map(Vec::from)))
                }
                Message::Backend(Backend::ErrorResponse(_)) => values.push(None),
                _ => {}
            }
            values.len() < end || message.name() != "ReadyForQuery"
        });
    }
    assert_eq!(values.len(), spellings.len());
    values
}

/// `normal` brings values together that count as the same.
fn compare<T>(client: &mut Client, data_type: Type, format: Format, spellings: &Spellings, normal: fn(T) -> T)
where
    T: EncodeValue<Binary> + for<'de> DecodeValue<'de, Text> + for<'de> DecodeValue<'de, Binary>,
{
    let spellings = Vec::from_iter(spellings);
    let theirs = ask(client, data_type, format, &spellings);
    let (text, binary) = (<T as DecodeValue<Text>>::decode_value, <T as DecodeValue<Binary>>::decode_value);
    let row = |value: T| BinaryRow::new([normal(value)]).encode_to_vec().unwrap();
    for (spelling, theirs) in spellings.iter().zip(&theirs) {
        let ours = if format == Format::TEXT { text(spelling) } else { binary(spelling) };
        let theirs = theirs.as_ref().map(|value| row(binary(value).unwrap()));
        assert_eq!(ours.ok().map(row), theirs, "{data_type:?} in {format:?}: \"{}\"", spelling.escape_ascii());
    }
    let taken = theirs.iter().flatten().count();
    println!("{data_type:?} in {format:?}: {taken} of {} taken", spellings.len());
    assert!(taken > 0);
}

/// Each word, bare and with a space at each place; and random strings of up to five pieces.
pub fn generate(words: impl IntoIterator<Item: AsRef<str>>, pieces: &[&str]) -> Spellings {
    let (mut random, mut spellings) = (seeded(), Spellings::new());
    for word in words {
        let word = word.as_ref().as_bytes();
        spellings.insert(word.to_vec());
        for space in SPACES.map(str::as_bytes) {
            let at = below(&mut random, word.len() + 1);
            spellings.extend([[space, word, space].concat(), [&word[..at], space, &word[at..]].concat()]);
        }
    }
    for _ in 0..3000 {
        let len = below(&mut random, 6);
        spellings.insert((0..len).flat_map(|_| pieces[below(&mut random, pieces.len())].bytes()).collect());
    }
    spellings
}

fn below(random: &mut TestRng, end: usize) -> usize {
    random.next_u32() as usize % end
}

fn bools() -> Spellings {
    let words = ["true", "false", "yes", "no", "on", "off", "1", "0"].map(|word| format!("{word}e"));
    let starts = words.iter().flat_map(|word| (0..=word.len()).map(|len| &word[..len]));
    generate(
        starts.flat_map(|word| [word.to_owned(), word.to_uppercase()]),
        &["t", "R", "ue", "o", "F", "f", "n", "0", "1", " "],
    )
}

fn integers() -> Spellings {
    let edges =
        [0, 15, 16, 31, 32, 63, 64].into_iter().flat_map(|power| [-1, 0, 1].map(|step| (1_i128 << power) + step));
    let edges = edges.flat_map(|edge| [edge, (1 << 64) - edge]);
    let words = edges.flat_map(|edge| ["", "-", "+", "-000"].map(|sign| format!("{sign}{edge}")));
    generate(words, &["0", "0", "1", "7", "9", "32768", "-", "+", " ", "_", "0x", "0X", "0o", "0b", "f", ".", "e"])
}

fn floats() -> Spellings {
    let words = "nan NaN -nan nan() NAN(a_1) nan(1 nan(-) nanq inf +Inf -INFINITY infinit infinityy 1e308 1.8e308 \
        3.4028235e38 3.4028236e38 4.9e-324 2.4e-324 2.5e-324 1e-45 7e-46 7.1e-46 0e999999999999999999999 \
        1e-999999999999999999999 0x0p99999999999999999999 0x1p99999999999999999999 0x1p-99999999999999999999 \
        0x1.8p1 -0X.Ap+2 1,5 1f 1_0";
    let pieces = ["0", "1", "25", ".", ".", "e", "E", "-", "+", " ", "0x", "0x", "p", "f", "inf", "nan", "(", ")"];
    let (mut spellings, mut random) = (generate(words.split(' '), &pieces), seeded());
    // These digits make ties and carries, and these exponents are at the ends of both types.
    for _ in 0..6000 {
        let digits: String =
            (0..below(&mut random, 20)).map(|_| ["0", "0", "0", "8", "f", "f", "1"][below(&mut random, 7)]).collect();
        let (whole, fraction) = digits.split_at(below(&mut random, 3).min(digits.len()));
        let exponent = [0, 120, -130, -152, 1016, -1026, -1077][below(&mut random, 7)] + below(&mut random, 9) as i32;
        spellings.insert(format!("0x{whole}.{fraction}p{exponent}").into_bytes());
    }
    spellings
}

fn byte_strings() -> Spellings {
    let pieces = [r"\x", r"\x", r"\X", r"\", r"\\", r"\3", r"\4", "0", "77", "aB", "g", "é", " ", "\n", "\0"];
    // No word has a character that a space could split: whether that is valid depends on the session's encoding.
    generate([r"\x", r"\x00fF", r"\xdeadbeef", r"a\\\000\377"], &pieces)
}

fn binary_values() -> Spellings {
    let patterns = (0..=9).flat_map(|len| [0, 1, 0x7f, 0x80, 0xff].map(|byte| vec![byte; len]));
    patterns.chain((0..=255).map(|byte| vec![byte])).collect()
}

#[test]
fn values_are_taken_and_refused_as_by_the_server() {
    let Some(postgres) = Postgres::start() else { return };
    let client = &mut Client::session(postgres.port);
    let is_later = client.send(Query::new("select '1_0'::int4")).replies().contains(&"DataRow".to_owned());
    let without =
        |is_left_out: &dyn Fn(&[u8]) -> bool| integers().into_iter().filter(|text| !is_left_out(text)).collect();
    // PostgreSQL 16 added prefixes and underscores, and made a leading zero in an OID mean octal.
    let is_new = |text: &[u8]| is_later && text.iter().any(|byte| b"_xXob".contains(byte));
    let is_octal = |text: &[u8]| is_later && text.iter().find(|byte| byte.is_ascii_digit()) == Some(&b'0');
    let (signed, oids): (Spellings, Spellings) = (without(&is_new), without(&|text| is_new(text) || is_octal(text)));
    // Before that, the server refused no `xid8` at all.
    let xid8s = without(&|text| !is_later && <u64 as DecodeValue<Text>>::decode_value(text).is_err());

    fn both<T>(client: &mut Client, data_type: Type, text: &Spellings, normal: fn(T) -> T)
    where
        T: EncodeValue<Binary> + for<'de> DecodeValue<'de, Text> + for<'de> DecodeValue<'de, Binary>,
    {
        compare(client, data_type, Format::TEXT, text, normal);
        compare(client, data_type, Format::BINARY, &binary_values(), normal);
    }
    both::<bool>(client, Type::BOOL, &bools(), |value| value);
    both::<i16>(client, Type::INT2, &signed, |value| value);
    both::<i32>(client, Type::INT4, &signed, |value| value);
    both::<i64>(client, Type::INT8, &signed, |value| value);
    both::<u32>(client, Type::OID, &oids, |value| value);
    both::<u64>(client, XID8, &xid8s, |value| value);
    both::<f32>(client, Type::FLOAT4, &floats(), |value| if value.is_nan() { f32::NAN } else { value });
    both::<f64>(client, Type::FLOAT8, &floats(), |value| if value.is_nan() { f64::NAN } else { value });
    both::<Vec<u8>>(client, Type::BYTEA, &byte_strings(), |value| value);
    let texts = byte_strings().into_iter().chain(binary_values()).collect();
    both::<String>(client, Type::TEXT, &texts, |value| value);
    both::<String>(client, Type::VARCHAR, &texts, |value| value);
}
