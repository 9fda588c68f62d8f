//! Parameters: what we take, the server takes too, and as the same value.

use fastrand::Rng;

use super::*;
use crate::spellings::{Spellings, ask, generate};

/// What drivers send for a moment, whichever of the three types the parameter has.
const MOMENTS: &[&str] = &[
    "2024-02-29",
    "2024-2-9",
    "20240229",
    "2024-02-29 +01",
    "0044-03-15 BC +01:00",
    "0044-03-15T10:00:00.000+01:00 BC",
    "0001-01-01 00:00:00-00:01:15 bc",
    "2024-02-29 AD",
    "2024-02-29 23:59",
    "2024-02-29 24:00:00",
    "2024-02-29 1:02:03",
    "2024-02-29T23:59Z",
    "2024-02-29t23:59:59.123456000z",
    "2024-02-29 10:00:00.123456789+01:00",
    "2024-12-31 23:59:59.999999501Z",
    "2024-02-29T23:59:59.5+0530",
    "2024-02-29 23:59:59 -8",
    "2024-02-29 23:59:59.000001 UTC",
    "2024-02-29 23:59:59+15:59:59",
    "20240229T235959Z",
    "20240229T235959.25-0100",
    "4714-11-24 00:00:00-01 BC",
    "294276-12-31 23:59:59.999999+01",
    " \t2024-02-29  23:59:59\n",
    "Infinity",
    " -INFINITY ",
];
const TIMES: &[&str] = &[
    "00:00",
    "24:00",
    "1:02:03",
    "23:59:59.999999",
    "10:00:00.500000000",
    "10:00:00.0000005",
    "10:00:00.0000015",
    "10:00:00.1234565",
    "10:00:00.0001255",
    "23:59:59.9999999",
    "10:00:00+01",
    "10:00Z",
    "235959.5",
    " 10:00 ",
];
const INTERVALS: &[&str] = &[
    "0",
    "90.5",
    "1 day",
    "-1 day, 23:00:00",
    "1 days 3600.000000 seconds",
    "1 years -2 mons 3 days 4 hours 5 mins -6.5 secs",
    "1 mon 2 day 03:00:00.000000",
    "@ 1 year 2 mons -3 days 0.5 secs ago",
    "1.5 YEARS 1.1 months 1.5 weeks 0.25 days",
    "1 millennium 2 centuries 3 decades",
    "1.5 ms 7 us",
    "1500 milliseconds",
    "1d 2h 3m 4s",
    "1h30m",
    ".5 hr",
    "100:00",
    "-0:00:00.5",
    "3 4:05:06",
    "-1-2",
    "+1-2 -3 +4:05:06",
    " 2 weeks\t",
    "P1Y2M3W4DT5H6M7.000008S",
    "P-1Y-2M3DT-4H",
    "PT-0.5S",
    "P0.5Y0.5W0.5D",
    "P0D",
];
const NUMBERS: &[&str] = &[
    "0",
    "-0.00",
    "+1.50",
    ".5",
    "5.",
    "007",
    "1e3",
    "1.5E+3",
    "12.5e-3",
    "0e999999",
    "1e131071",
    "1e-16383",
    "NaN",
    "nan",
    "inf",
    "-Infinity",
    "+INF",
    " 1 ",
    "170141183460469231731687303715884105728",
    "-1.00000000000000000000000000000000000000000",
];
const UUIDS: &[&str] = &[
    "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
    "{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11}",
    "a0eebc999c0b4ef8bb6d6bb9bd380a11",
    "a0ee-bc99-9c0b-4ef8-bb6d-6bb9-bd38-0a11",
];
const ADDRESSES: &[&str] = &[
    "1.2.3.4",
    "1.2.3.4/32",
    "0.0.0.0/0",
    "::",
    "::1/128",
    "::FFFF:1.2.3.4/96",
    "1:2:3:4:5:6:7::",
    "0001:0:0:0:0:0:1.2.3.4",
];
const DOCUMENTS: &[&str] = &[
    "null",
    " [true,false , {} ,[ ]]\n",
    r#"{"a":{"":[-0.5e+10,0,1E2]},"a":"é\"\\\/\b\f\n\r\t"}"#,
    r#"["\u00e9\ud83d\uDC18", "\u0001", 1e131071]"#,
];

pub fn check(client: &mut Client) {
    let (random, version) = (&mut Rng::with_seed(2), version(client));
    let calendar = ["-", ":", ".", "+", " ", "T", "Z", " BC", "0", "1", "24", "31", "59", "60", "9"];
    let moments = &spellings(random, MOMENTS, &calendar);
    // Older servers lack two words.
    let is_newer = |text: &str| version < 16 && text.to_lowercase().contains("+infinity");
    compare::<Date>(client, MOMENTS, moments, is_newer, |_| true);
    compare::<Timestamp>(client, MOMENTS, moments, is_newer, |_| true);
    compare::<Timestamptz>(client, MOMENTS, moments, is_newer, |_| true);
    compare::<Time>(client, TIMES, &spellings(random, TIMES, &calendar), |_| false, |_| true);

    let pieces =
        ["-", "+", ":", ".", " ", ",", "0", "1", "7", "60", " day", " mon", " s", "h", "w", " ago", "T", "M", "@"];
    compare::<Interval>(client, INTERVALS, &spellings(random, INTERVALS, &pieces), |_| false, |_| true);

    let numbers = spellings(random, NUMBERS, &["-", "+", ".", "e", "0", "1", "9", "0000", " ", "nan", "inf"]);
    // PostgreSQL 15 lets white space follow the `e`.
    let has_gap = |text: &str| text.trim().contains(char::is_whitespace);
    compare::<Numeric>(client, NUMBERS, &numbers, |_| false, has_gap);
    compare::<Uuid>(client, UUIDS, &spellings(random, UUIDS, &["-", "{", "}", "a", "g", " "]), |_| false, |_| false);
    let addresses = spellings(random, ADDRESSES, &[".", ":", "::", "/", "0", "1", "33", "129", "256", "f", "+"]);
    compare::<Inet>(client, ADDRESSES, &addresses, |_| false, |_| true);

    let pieces =
        ["[", "]", "{", "}", ",", ":", "\"", "\"a\":", "\\", "\\u0000", "\\ud800", "\\udc00", "0", "1", "-", ".", "e"];
    let mut documents = spellings(random, DOCUMENTS, &pieces);
    for depth in [31, 32, 33, 64, 65, 100] {
        let close = |at| (0..depth).map(|index| if index == at { "]}" } else { "}]" }).collect::<String>();
        documents.extend((0..=depth).map(|at| format!("{}1{}", "[{\"a\":".repeat(depth), close(at)).into_bytes()));
    }
    compare::<Json>(client, DOCUMENTS, &documents, |_| false, |_| false);
    compare::<Jsonb>(client, DOCUMENTS, &documents, |_| false, |_| false);

    binary(client, random);
}

/// The examples, with up to three pieces put in, or in place of a byte, and with bytes left out.
fn spellings(random: &mut Rng, examples: &[&str], pieces: &[&str]) -> Spellings {
    let mut spellings = generate(examples, pieces);
    for _ in 0..2 * cases() {
        let mut text = examples[random.usize(..examples.len())].as_bytes().to_vec();
        for _ in 0..random.usize(1..=3) {
            let at = random.usize(..=text.len());
            let piece = if random.u8(..4) == 0 { "" } else { pieces[random.usize(..pieces.len())] };
            text.splice(at..text.len().min(at + random.usize(..2)), piece.bytes());
        }
        spellings.insert(text);
    }
    spellings
}

/// All `examples` must be taken. `may_take` and `may_refuse` say where our verdict may differ from the server's.
fn compare<T: Owned + Typed>(
    client: &mut Client,
    examples: &[&str],
    spellings: &Spellings,
    may_take: impl Fn(&str) -> bool,
    may_refuse: impl Fn(&str) -> bool,
) {
    for example in examples {
        assert_eq!(T::read(example.as_bytes(), Format::TEXT).err(), None, "{:?}: {example}", T::TYPE);
    }
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    verdicts::<T>(client, Format::TEXT, spellings, |bytes| may_take(&text(bytes)), |bytes| may_refuse(&text(bytes)));
}

fn verdicts<T: Owned + Typed>(
    client: &mut Client,
    format: Format,
    spellings: &Spellings,
    may_take: impl Fn(&[u8]) -> bool,
    may_refuse: impl Fn(&[u8]) -> bool,
) {
    let ours = spellings.iter().map(|bytes| (bytes, T::read(bytes, format).ok()));
    let (asked, ours): (Vec<_>, Vec<_>) =
        ours.filter(|(bytes, ours)| if ours.is_some() { !may_take(bytes) } else { !may_refuse(bytes) }).unzip();
    let mut differences = Vec::new();
    for ((bytes, ours), theirs) in asked.iter().zip(&ours).zip(ask(client, T::TYPE, format, &asked)) {
        let ours = ours.as_ref().map(|value| written(value, Format::BINARY));
        // The server rewrites a `jsonb`.
        if if T::TYPE == Type::JSONB { ours.is_some() != theirs.is_some() } else { ours != theirs } {
            differences.push(format!("\"{}\": {ours:02x?}, but {theirs:02x?}", bytes.escape_ascii()));
        }
    }
    assert!(differences.is_empty(), "{:?} in {format:?}:\n{}", T::TYPE, differences.join("\n"));
    let taken = ours.iter().flatten().count();
    println!("{:?} in {format:?}: {taken} taken and {} refused by both", T::TYPE, ours.len() - taken);
    assert!(taken > 0);
}

/// Each of `values`, and each one byte shorter and longer.
fn resized(values: impl IntoIterator<Item: AsRef<[u8]>>) -> Spellings {
    let sizes = |bytes: &[u8]| [bytes.to_vec(), bytes[..bytes.len() - 1].to_vec(), [bytes, &[0]].concat()];
    values.into_iter().flat_map(|bytes| sizes(bytes.as_ref())).collect()
}

fn binary(client: &mut Client, random: &mut Rng) {
    fn exactly<T: Owned + Typed>(client: &mut Client, values: impl IntoIterator<Item: AsRef<[u8]>>) {
        verdicts::<T>(client, Format::BINARY, &resized(values), |_| false, |_| false);
    }
    let around =
        |limits: &[i64]| Vec::from_iter(limits.iter().flat_map(|limit| [-1, 0, 1].map(|by| limit.wrapping_add(by))));
    let days = around(&[-2_451_545, 2_145_031_948, i32::MAX.into(), i32::MIN.into()]);
    exactly::<Date>(client, days.into_iter().map(|days| (days as i32).to_be_bytes()));
    let micros = around(&[0, 86_400_000_000, -211_813_488_000_000_000, 9_223_371_331_200_000_000, i64::MIN, i64::MAX]);
    let micros = Vec::from_iter(micros.into_iter().map(i64::to_be_bytes));
    exactly::<Time>(client, &micros);
    exactly::<Timestamp>(client, &micros);
    exactly::<Timestamptz>(client, &micros);
    exactly::<Interval>(client, micros.iter().map(|micros| micros.repeat(2)));
    exactly::<Uuid>(client, [[7; 16]]);
    exactly::<Json>(client, [&b"[1]"[..], b"\"\xff\"", b"\x01[1]"]);
    exactly::<Jsonb>(client, [&b"\x01[1]"[..], b"\x02[1]", b"\x01\"\xff\"", b"1"]);

    let mut pick = |choices: &[u16]| choices[random.usize(..choices.len())];
    let addresses = Vec::from_iter((0..cases() / 2).map(|_| {
        let header = [pick(&[2, 2, 3, 3, 10]), pick(&[0, 32, 33, 128, 129]), pick(&[0, 1, 7]), pick(&[4, 16])];
        [header.map(|field| field as u8).to_vec(), vec![9; pick(&[4, 16]).into()]].concat()
    }));
    exactly::<Inet>(client, addresses);

    let numbers = resized((0..cases()).map(|_| {
        let (count, weight) = (pick(&[0, 1, 2, 3, 12]), pick(&[0, 1, 2, 11, 0xffff, 0xfffe, 0x7fff, 0x8000]));
        let sign = pick(&[0, 0, 0, 0x4000, 0x4000, 0xc000, 0xd000, 0xf000, 0x8000]);
        let header = [count, weight, sign, pick(&[0, 1, 3, 4, 9, 48, 0x3fff, 0x4000])];
        let digits = (0..count).map(|_| pick(&[0, 0, 0, 0, 1, 10, 1000, 1200, 9999, 9999, 9999, 10_000]));
        Vec::from_iter(header.into_iter().chain(digits).flat_map(u16::to_be_bytes))
    }));
    // The server cuts such a number short.
    let hides_digits = |bytes: &[u8]| {
        let words = Vec::from_iter(bytes.chunks_exact(2).map(|word| i32::from(i16::from_be_bytes([word[0], word[1]]))));
        let [_, weight, _, scale, ref groups @ ..] = words[..] else { return false };
        let digits = String::from_iter(groups.iter().map(|group| format!("{group:04}")));
        digits.bytes().skip((4 * (weight + 1) + scale).max(0) as usize).any(|digit| digit != b'0')
    };
    verdicts::<Numeric>(client, Format::BINARY, &numbers, |_| false, hides_digits);
}
