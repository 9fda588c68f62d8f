//! The Gregorian calendar, run backwards without limit. The year before 1 is 0, and day 0 is 1970-01-01.
//!
//! Both directions count years from March, which puts the leap day last, and from an origin early enough that nothing
//! is negative.

const DAYS_IN_400_YEARS: u64 = 146_097;
const CYCLES_BEFORE_YEAR_0: u64 = 1 << 23;
const ORIGIN_YEAR: i64 = -400 * CYCLES_BEFORE_YEAR_0 as i64;
const ORIGIN_DAY: i64 = -719_468 - (CYCLES_BEFORE_YEAR_0 * DAYS_IN_400_YEARS) as i64;

/// The year, the month and the day. It is right for any day whose year fits.
#[inline]
pub const fn civil_from_days(days: i64) -> (i32, u8, u8) {
    let quarters = (days.wrapping_sub(ORIGIN_DAY) as u64).wrapping_mul(4) | 3;
    let (century, quarters) = (quarters / DAYS_IN_400_YEARS, (quarters % DAYS_IN_400_YEARS) as u32 | 3);
    let (year, day) = (quarters / 1461, quarters % 1461 / 4);
    // Months have 30.6 days on average, so in 65,536ths of a month a day is 2,141.
    let months = day * 2141 + 197_913;
    let is_next_year = day >= 306;
    let year = (century * 100 + year as u64 + is_next_year as u64) as i64 + ORIGIN_YEAR;
    (year as i32, (months >> 16) as u8 - 12 * is_next_year as u8, ((months & 0xffff) / 2141) as u8 + 1)
}

/// The day, or `None` if that year has no such month or that month no such day.
#[inline]
pub const fn days_from_civil(year: i32, month: u8, day: u8) -> Option<i64> {
    let last = match month {
        2 => 28 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)) as u8,
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    if day == 0 || day > last {
        return None;
    }
    let year = (year as i64 - ORIGIN_YEAR) as u64 - (month < 3) as u64;
    let before_month = ((month as u64 + 9) % 12 * 153 + 2) / 5;
    Some((year * 365 + year / 4 - year / 100 + year / 400 + before_month + day as u64 - 1) as i64 + ORIGIN_DAY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_follow_each_other_from_known_ones() {
        // Day 0 of the Julian period, the Unix epoch, and the last day that an `i32` of days reaches.
        for (first, mut date) in [(-2_440_588, (-4713, 11, 24)), (0, (1970, 1, 1)), ((1 << 31) - 1, (5_881_580, 7, 11))]
        {
            for days in first..first + 2 * DAYS_IN_400_YEARS as i64 {
                let (year, month, day) = date;
                assert_eq!((civil_from_days(days), days_from_civil(year, month, day)), (date, Some(days)));
                let later = [(year, month, day + 1), (year, month + 1, 1), (year + 1, 1, 1)];
                date =
                    later.into_iter().find(|&(year, month, day)| days_from_civil(year, month, day).is_some()).unwrap();
            }
        }
        for year in [i32::MIN, i32::MAX] {
            assert_eq!(days_from_civil(year, 1, 1).map(civil_from_days), Some((year, 1, 1)));
        }
    }
}
