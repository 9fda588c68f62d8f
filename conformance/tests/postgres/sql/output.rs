//! Values that the server builds from their parts, and we from the same parts.

use std::iter::repeat_with;
use std::net::{IpAddr, Ipv4Addr};

use fastrand::Rng;

use super::*;

const FIRST_DAY: i64 = -2_440_588;
const LAST_DAY: i64 = 2_145_042_905;
const LAST_SECOND: i64 = 9_224_318_015_999;
const DAY: i64 = 86_400_000_000;

/// The first days of 1 BC, and of the years 1, 1000, 1970, 2000, 10000 and 100000.
const TURNS: [i64; 7] = [-719_528, -719_162, -354_285, 0, 10_957, 2_932_897, 35_804_722];

pub fn check(client: &mut Client) {
    let random = &mut Rng::with_seed(1);
    for check in [dates, times, timestamps, zones, intervals, numerics, long_numerics, uuids, addresses, documents] {
        check(client, random);
    }
}

fn dates(client: &mut Client, random: &mut Rng) {
    let edges = TURNS.into_iter().flat_map(|day| [day - 1, day]).chain([FIRST_DAY, LAST_DAY]);
    let days = repeat_with(|| random.i64(FIRST_DAY..=LAST_DAY) >> random.u32(..20)).take(cases());
    let dates = edges.chain(days).map(|days| (Date::from_unix_days(days).unwrap(), date_sql(days)));
    let named = [(Date::INFINITY, "infinity"), (Date::NEG_INFINITY, "-infinity"), (Date::MIN, "J0")];
    assert_same(client, dates.chain(named.map(|(date, name)| (date, format!("date '{name}'")))));

    let parts = repeat_with(|| (random.i32(-4712..12_000), random.u8(1..=12), random.u8(1..=31)));
    let dates = parts.filter_map(|(year, month, day)| {
        let date = Date::from_ymd(year, month, day)?;
        assert_eq!(date.ymd(), Some((year, month, day)));
        Some((date, format!("make_date({}, {month}, {day})", year - i32::from(year <= 0))))
    });
    assert_same(client, dates.take(cases()));
}

fn times(client: &mut Client, random: &mut Rng) {
    let micros = repeat_with(|| (random.i64(0..DAY), 10_i64.pow(random.u32(..8)))).map(|(any, unit)| any - any % unit);
    let micros = micros.take(cases()).chain([0, 1, DAY - 1, DAY]);
    assert_same(client, micros.map(|micros| (Time::from_micros(micros).unwrap(), time_sql(micros))));
}

fn moments(random: &mut Rng, count: usize) -> Vec<(i64, u32)> {
    let edges = TURNS.into_iter().flat_map(|day| [(day * 86_400 - 1, 999_999), (day * 86_400, 0)]);
    let others = repeat_with(|| {
        let last = [LAST_SECOND, -FIRST_DAY * 86_400][random.usize(..2)];
        let (micros, unit) = (random.u32(..1_000_000), 10_u32.pow(random.u32(..7)));
        (random.i64(FIRST_DAY * 86_400..=last) >> random.u32(..16), micros - micros % unit)
    });
    edges.chain([(FIRST_DAY * 86_400, 0), (LAST_SECOND, 999_999)]).chain(others.take(count)).collect()
}

fn timestamps(client: &mut Client, random: &mut Rng) {
    macro_rules! compare {
        ($type:ident, $sql:ident) => {
            let finite = moments(random, cases()).into_iter().map(|(seconds, micros)| {
                let value = $type::from_unix(seconds, micros).unwrap();
                let total = i64::try_from(i128::from(seconds) * 1_000_000 + i128::from(micros)).ok();
                assert_eq!((value.unix(), value.unix_micros()), (Some((seconds, micros)), total));
                assert!(total.is_none_or(|total| $type::from_unix_micros(total) == Some(value)));
                (value, $sql(seconds, micros))
            });
            let named = [($type::INFINITY, "infinity"), ($type::NEG_INFINITY, "-infinity")];
            let named = named.map(|(value, name)| (value, format!("{} '{name}'", stringify!($type))));
            assert_same(client, finite.chain(named));
        };
    }
    compare!(Timestamp, timestamp_sql);
    compare!(Timestamptz, timestamptz_sql);
}

/// Before their standard times, these places are some odd number of seconds from UTC.
fn zones(client: &mut Client, random: &mut Rng) {
    for zone in ["America/St_Johns", "Asia/Manila", "Asia/Kathmandu", "Europe/London", "America/Juneau", "Africa/Lagos"]
    {
        set(client, &format!("time zone '{zone}'"));
        let moments = moments(random, cases() / 6);
        let sql = Vec::from_iter(moments.iter().map(|&(seconds, micros)| timestamptz_sql(seconds, micros)));
        let offsets = Vec::from_iter(sql.iter().map(|sql| format!("extract(timezone from {sql})::int4")));
        let offsets = select(client, &offsets, Format::BINARY);
        for format in [Format::TEXT, Format::BINARY] {
            for ((&(seconds, micros), offset), theirs) in moments.iter().zip(&offsets).zip(select(client, &sql, format))
            {
                let instant = Timestamptz::from_unix(seconds, micros).unwrap();
                let local = instant.at_offset(i32::read(offset, Format::BINARY).unwrap()).unwrap();
                assert_eq!(Str::from_bytes(&written(&local, format)), Str::from_bytes(&theirs), "{zone}");
                assert_eq!(Timestamptz::read(&theirs, format), Ok(instant), "{local}");
            }
        }
    }
    set(client, "time zone 'UTC'");
}

fn intervals(client: &mut Client, random: &mut Rng) {
    let (small, large) =
        ([0, 1, -1, 12, -13, i32::MIN, i32::MAX], [0, 1, -1, DAY, 360_000_000_000, i64::MIN, i64::MAX]);
    let edges = small.into_iter().flat_map(|months| {
        small.into_iter().flat_map(move |days| large.map(|micros| Interval::new(months, days, micros)))
    });
    let mut part = || if random.u8(..4) == 0 { 0 } else { any_size(random) };
    let others = repeat_with(|| Interval::new(part() as i32 >> (part() & 31), part() as i32 >> (part() & 31), part()));
    let finite = edges.chain(others.take(cases())).filter(|value| value.is_finite());
    let mut values = Vec::from_iter(finite.map(|it| (it, interval_sql(it.months(), it.days(), it.micros()))));
    if version(client) >= 17 {
        values.push((Interval::INFINITY, "interval 'infinity'".into()));
        values.push((Interval::NEG_INFINITY, "interval '-infinity'".into()));
    }
    assert_same(client, values.clone());

    let (values, sql): (Vec<_>, Vec<_>) = values.into_iter().unzip();
    for style in ["iso_8601", "postgres_verbose", "sql_standard"] {
        set(client, &format!("intervalstyle = {style}"));
        for (&value, theirs) in values.iter().zip(select(client, &sql, Format::TEXT)) {
            // This prints as `-1 2:00:00`, which the other styles read as something else.
            let is_ambiguous =
                style == "sql_standard" && value.months() == 0 && value.days() < 0 && value.micros() <= 0;
            let ours = Interval::read(&theirs, Format::TEXT).ok();
            assert_eq!(ours, (!is_ambiguous).then_some(value), "{}", theirs.escape_ascii());
        }
    }
    set(client, "intervalstyle = postgres");
}

fn numerics(client: &mut Client, random: &mut Rng) {
    let tens = (0..39).flat_map(|exponent| [10_i128.pow(exponent), 1 - 10_i128.pow(exponent)]);
    let edges = tens.chain([i128::MIN, i128::MAX, u64::MAX.into(), 1 << 64]);
    let edges = edges.flat_map(|unscaled| [-5, 0, 1, 2, 3, 4, 8, 9, 16, 17, 40].map(|scale| (unscaled, scale)));
    let far = [0, 7, i128::MIN].into_iter().flat_map(|unscaled| [(unscaled, i16::MIN), (unscaled, 16_383)]);
    let others = repeat_with(|| {
        let unscaled = if random.bool() { any_size(random).into() } else { random.i128(..) >> random.u32(..128) };
        (unscaled, random.i16(-30..60) >> random.u32(..3))
    });
    let numbers = edges.chain(far).chain(others.take(2 * cases())).map(|(unscaled, scale)| {
        let ours = Numeric::new(unscaled, scale);
        assert_eq!(ours.to_string().parse::<Numeric>().unwrap().to_unscaled(scale), Some(unscaled));
        (ours, numeric_sql(unscaled, scale.into()))
    });
    let named = [(Numeric::NAN, "nan"), (Numeric::INFINITY, "inf"), (Numeric::NEG_INFINITY, "-inf")];
    assert_same(client, numbers.chain(named.map(|(value, name)| (value, format!("'{name}'::float8::numeric")))));
}

fn long_numerics(client: &mut Client, random: &mut Rng) {
    let others = repeat_with(|| {
        let (len, zeros) = (random.usize(30..150), random.u8(..10));
        let digits = (0..len).map(|_| if random.u8(..10) < zeros { '0' } else { random.digit(10) });
        (digits.collect::<String>(), random.i32(-100..200))
    });
    let edges = [("1".into(), -131_071), ("9".repeat(131_072), 0), ("8".repeat(20_000), 16_383)];
    let numbers = edges.into_iter().chain(others.take(cases())).zip(["", "-"].into_iter().cycle());
    let numbers = numbers.map(|((digits, scale), sign)| {
        (
            format!("{sign}{digits}e{}", -scale).parse::<Numeric>().unwrap(),
            numeric_sql(format!("{sign}{digits}"), scale),
        )
    });
    let largest = format!("{}.{}", "9".repeat(131_072), "9".repeat(16_383)).parse().unwrap();
    assert_same(client, numbers.chain([(largest, "repeat('9', 131072)::numeric + (1 - 1e-16383)".into())]));
}

fn uuids(client: &mut Client, random: &mut Rng) {
    let ids = repeat_with(|| random.i128(..)).take(cases()).chain([0, -1]).map(|bits| {
        let bytes = format!("int8send({}) || int8send({})", (bits >> 64) as i64, bits as i64);
        (Uuid(bits.to_be_bytes()), format!("encode({bytes}, 'hex')::uuid"))
    });
    assert_same(client, ids);
}

fn addresses(client: &mut Client, random: &mut Rng) {
    // Every pattern of zero groups, several times over.
    let addresses = (0..cases().max(1024)).flat_map(|round| {
        let groups: [u16; 8] = std::array::from_fn(|index| match (round >> index & 1, round >> 8) {
            (0, _) => 0,
            (_, 0) => 1,
            (_, 1) => 0xffff,
            _ => random.u16(..) >> random.u32(..16),
        });
        let v6 = format!("concat_ws(':', {})::inet", groups.map(|group| format!("to_hex({group})")).join(", "));
        let bits = random.u32(..) >> random.u32(..32);
        [(groups.into(), v6, 128), (Ipv4Addr::from(bits).into(), format!("inet '0.0.0.0' + {bits}"), 32)].map(
            |(addr, sql, bits): (IpAddr, _, u8)| {
                let len = random.u8(..2 * (bits - 1)).min(bits);
                (Inet::new(addr, len).unwrap(), format!("set_masklen({sql}, {len})"))
            },
        )
    });
    assert_same(client, addresses);
    for format in [Format::TEXT, Format::BINARY] {
        let network = select(client, &["cidr '10.1/16'"], format).remove(0);
        assert_eq!(Inet::read(&network, format).ok(), Inet::new([10, 1, 0, 0].into(), 16));
    }
}

/// A document as `jsonb` prints it, and SQL that builds it.
fn document(random: &mut Rng, depth: u32) -> (String, String) {
    let kind = random.u8(..if depth == 0 { 3 } else { 5 });
    if kind >= 3 {
        let members = (0..random.u8(..4)).map(|index| match document(random, depth - 1) {
            (text, sql) if kind == 4 => (format!("\"k{index}\": {text}"), format!("'k{index}', {sql}")),
            element => element,
        });
        let (text, sql): (Vec<_>, Vec<_>) = members.unzip();
        let (open, close, name) = if kind == 4 { ('{', '}', "object") } else { ('[', ']', "array") };
        return (format!("{open}{}{close}", text.join(", ")), format!("jsonb_build_{name}({})", sql.join(", ")));
    }
    let (number, (code, escaped)) =
        (any_size(random), [(10, "\\n"), (34, "\\\""), (1, "\\u0001"), (0x1f418, "🐘")][random.usize(..4)]);
    match kind {
        0 => (number.to_string(), number.to_string()),
        1 => (format!("\"{escaped}\""), format!("chr({code})")),
        _ => ((number < 0).to_string(), format!("{number} < 0")),
    }
}

fn documents(client: &mut Client, random: &mut Rng) {
    let documents = Vec::from_iter(repeat_with(|| document(random, 3)).take(cases()));
    assert_same(client, documents.iter().map(|(text, sql)| (Jsonb(text.clone()), format!("to_jsonb({sql})"))));
    assert_same(client, documents.into_iter().map(|(text, sql)| (Json(text), format!("to_json({sql})"))));
}
