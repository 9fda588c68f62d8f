//! The Gregorian calendar, run backwards without limit. The year before 1 is 0, and day 0 is 1970-01-01.
//!
//! Both directions count years from March, which puts the leap day last. The calendar repeats every 400 years.

const DAYS_IN_400_YEARS: i64 = 146_097;

/// The day of 0000-03-01.
pub const MARCH_OF_YEAR_0: i64 = -719_468;

/// The year, the month and the day. It is right for any day whose year fits.
#[inline]
pub const fn civil_from_days(days: i64) -> (i32, u8, u8) {
    let days = days.wrapping_sub(MARCH_OF_YEAR_0);
    let (year, month, day) = civil_from_march(days.rem_euclid(DAYS_IN_400_YEARS) as u32);
    ((days.div_euclid(DAYS_IN_400_YEARS) * 400 + year as i64) as i32, month as u8, day as u8)
}

/// The same for up to 2^30 days after [`MARCH_OF_YEAR_0`], in 32 bits, so that a loop of it can be vectorised.
#[inline]
pub const fn civil_from_march(days: u32) -> (u32, u32, u32) {
    let quarters = days << 2 | 3;
    let (century, quarters) = (quarters / DAYS_IN_400_YEARS as u32, (quarters % DAYS_IN_400_YEARS as u32) | 3);
    let (year, day) = (quarters / 1461, quarters % 1461 / 4);
    // Months have 30.6 days on average, so in 65,536ths of a month a day is 2,141.
    let months = day * 2141 + 197_913;
    let is_next_year = (day >= 306) as u32;
    (century * 100 + year + is_next_year, (months >> 16) - 12 * is_next_year, (months as u16 / 2141) as u32 + 1)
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
    let year = year as i64 - (month < 3) as i64;
    let (cycles, year) = (year.div_euclid(400), year.rem_euclid(400));
    let in_year = ((month as i64 + 9) % 12 * 153 + 2) / 5 + day as i64 - 1;
    Some(MARCH_OF_YEAR_0 + cycles * DAYS_IN_400_YEARS + year * 365 + year / 4 - year / 100 + in_year)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_follow_each_other_from_known_ones() {
        // Day 0 of the Julian period, the Unix epoch, and the last day that an `i32` of days reaches.
        for (first, mut date) in [(-2_440_588, (-4713, 11, 24)), (0, (1970, 1, 1)), ((1 << 31) - 1, (5_881_580, 7, 11))]
        {
            for days in first..first + 2 * DAYS_IN_400_YEARS {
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
