//! Other libraries' values, which each library builds from the parts that the server is given.

use std::net::IpAddr;
use std::time::{Duration, UNIX_EPOCH};

use fastrand::Rng;

use super::*;

pub fn check(client: &mut Client) {
    let random = &mut Rng::with_seed(3);
    let count = cases() / 4;

    // From 4714 BC to 9999, which all of them hold.
    let moments = Vec::from_iter((0..count).map(|_| {
        (random.i64(-210_866_803_200..253_402_000_000) >> random.u32(..12), random.u32(..1_000_000) * random.u32(..2))
    }));
    let date = |seconds: i64, _| date_sql(seconds.div_euclid(86_400));
    let time = |seconds: i64, micros| time_sql(seconds.rem_euclid(86_400) * 1_000_000 + i64::from(micros));
    macro_rules! compare {
        ($make:expr, $($part:expr => $sql:expr),*) => {$(
            let values = moments.iter().map(|&(seconds, micros)| ($make(seconds, micros * 1000), $sql(seconds, micros)));
            assert_same(client, values.map(|(moment, sql)| ($part(moment), sql)));
        )*};
    }
    type Utc = chrono::DateTime<chrono::Utc>;
    let east = chrono::FixedOffset::east_opt(19_800).unwrap();
    compare!(
        |seconds, nanos| Utc::from_timestamp(seconds, nanos).unwrap(),
        |moment: Utc| moment => timestamptz_sql,
        |moment: Utc| moment.with_timezone(&east) => timestamptz_sql,
        |moment: Utc| moment.naive_utc() => timestamp_sql,
        |moment: Utc| moment.date_naive() => date,
        |moment: Utc| moment.time() => time
    );
    let civil = |instant| jiff::tz::Offset::UTC.to_datetime(instant);
    compare!(
        |seconds, nanos| jiff::Timestamp::new(seconds, nanos as i32).unwrap(),
        |instant| instant => timestamptz_sql,
        |instant| jiff::ZonedDateTime::new(instant, jiff::tz::offset(-7).to_time_zone()) => timestamptz_sql,
        civil => timestamp_sql,
        |instant| civil(instant).date() => date,
        |instant| civil(instant).time() => time
    );
    let early = UNIX_EPOCH - Duration::from_secs(1 << 38);
    compare!(|seconds, nanos| early + Duration::new((seconds + (1 << 38)) as u64, nanos), |time| time => timestamptz_sql);

    let lengths =
        Vec::from_iter((0..count).map(|_| any_size(random)).map(|micros| (micros, interval_sql(0, 0, micros))));
    let lengths = || lengths.iter().cloned();
    assert_same(client, lengths().map(|(micros, sql)| (chrono::TimeDelta::microseconds(micros), sql)));
    assert_same(client, lengths().map(|(micros, sql)| (jiff::SignedDuration::from_micros(micros), sql)));
    assert_same(
        client,
        lengths().filter_map(|(micros, sql)| Some((Duration::from_micros(micros.try_into().ok()?), sql))),
    );

    let decimals = (0..count).map(|_| (random.i128(..) >> random.u32(32..128), random.u32(..=28)));
    let decimals = decimals.chain([((1 << 96) - 1, 0), (1 - (1 << 96), 28)]).map(|(unscaled, scale)| {
        (rust_decimal::Decimal::from_i128_with_scale(unscaled, scale), numeric_sql(unscaled, scale as i32))
    });
    assert_same(client, decimals);
    let ids =
        (0..count).map(|_| random.u128(..)).map(|bits| (uuid::Uuid::from_u128(bits), format!("uuid '{bits:032x}'")));
    assert_same(client, ids);
    let hosts = (0..count).map(|_| random.u32(..));
    assert_same(client, hosts.map(|bits| (IpAddr::from(bits.to_be_bytes()), format!("inet '0.0.0.0' + {bits}"))));

    spans(client, random, count);
}

fn spans(client: &mut Client, random: &mut Rng, count: usize) {
    let (spans, sql): (Vec<_>, Vec<_>) = (0..count)
        .map(|_| {
            let sign = if random.bool() { 1 } else { -1 };
            let [y, mo, w, d, h, m, s, ms, us, ns] =
                [(); 10].map(|()| sign * (random.i64(0..9000) >> random.u32(..20)));
            let span = jiff::Span::new().years(y).months(mo).weeks(w).days(d).hours(h).minutes(m).seconds(s);
            let span = span.milliseconds(ms).microseconds(us).nanoseconds(ns * 1000);
            (span, format!("make_interval({y}, {mo}, {w}, {d}, {h}, {m}, {s} + {ms} / 1e3 + ({us} + {ns}) / 1e6)"))
        })
        .unzip();
    for format in [Format::TEXT, Format::BINARY] {
        for (span, theirs) in spans.iter().zip(select(client, &sql, format)) {
            assert_eq!(written(span, format), theirs, "{span:?}");
            // The units are balanced, so what comes back is another span for the same interval.
            assert_eq!(written(&jiff::Span::read(&theirs, format).unwrap(), format), theirs, "{span:?}");
        }
    }
}
