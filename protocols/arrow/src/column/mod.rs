//! An Arrow array as plain slices, so that nothing is downcast again for each tile or value.

mod numbers;
mod strings;

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{IntervalDayTimeType, IntervalMonthDayNanoType, IntervalYearMonthType};
use arrow_array::{Array, ArrayRef};
use arrow_buffer::bit_chunk_iterator::BitChunks;
use arrow_buffer::{IntervalDayTime, IntervalMonthDayNano, NullBuffer};
use arrow_schema::{DataType, IntervalUnit};

pub(crate) use self::numbers::{Numbers, UNFIT};
pub(crate) use self::strings::{INLINE, Padded, Strings};
use crate::kind::Kind;

/// The most rows that are worked on together: one for each bit of a mask.
pub(crate) const TILE: usize = 64;

pub(crate) struct Column<'a> {
    pub(crate) kind: &'a Kind,
    nulls: Option<&'a NullBuffer>,
    pub(crate) data: Data<'a>,
}

pub(crate) enum Data<'a> {
    Null,
    Numbers(Numbers<'a>),
    Strings(Strings<'a>),
    Months(&'a [i32]),
    DayTimes(&'a [IntervalDayTime]),
    MonthDayNanos(&'a [IntervalMonthDayNano]),
    Lists(Spans<'a>, Box<Column<'a>>),
    Dictionary(Numbers<'a>, Box<Column<'a>>),
}

/// Where each list's elements are.
pub(crate) enum Spans<'a> {
    Offsets(Numbers<'a>),
    Views { starts: Numbers<'a>, lens: Numbers<'a> },
    Fixed(usize),
}

impl Spans<'_> {
    pub(crate) fn get(&self, row: usize) -> Range<usize> {
        match self {
            Self::Offsets(offsets) => offsets.index(row)..offsets.index(row + 1),
            Self::Views { starts, lens } => starts.index(row)..starts.index(row) + lens.index(row),
            Self::Fixed(len) => row * len..(row + 1) * len,
        }
    }
}

/// Up to a tile of a column's rows.
#[derive(Clone, Copy)]
pub(crate) enum Rows<'a> {
    Run {
        first: usize,
        len: usize,
    },
    /// As a dictionary's keys choose them.
    Picked(&'a [usize]),
}

impl Rows<'_> {
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Run { len, .. } => len,
            Self::Picked(rows) => rows.len(),
        }
    }

    /// Puts what `get` gives for each row at the start of `into`.
    #[inline]
    fn map<T>(self, into: &mut [T; TILE], get: impl Fn(usize) -> T) -> &mut [T] {
        let into = &mut into[..self.len()];
        match self {
            Self::Run { first, .. } => into.iter_mut().zip(first..).for_each(|(slot, row)| *slot = get(row)),
            Self::Picked(rows) => into.iter_mut().zip(rows).for_each(|(slot, &row)| *slot = get(row)),
        }
        into
    }
}

impl<'a> Column<'a> {
    /// `None` if the array is not of the Rust type that Arrow has for its data type.
    pub(crate) fn new(kind: &'a Kind, array: &'a dyn Array) -> Option<Self> {
        let lists = |spans, items: &'a ArrayRef| match kind {
            Kind::List(item) => Some(Data::Lists(spans, Box::new(Self::new(item, items)?))),
            _ => None,
        };
        let data = match array.data_type() {
            DataType::Null => Data::Null,
            DataType::Interval(IntervalUnit::YearMonth) => {
                Data::Months(array.as_primitive_opt::<IntervalYearMonthType>()?.values())
            }
            DataType::Interval(IntervalUnit::DayTime) => {
                Data::DayTimes(array.as_primitive_opt::<IntervalDayTimeType>()?.values())
            }
            DataType::Interval(IntervalUnit::MonthDayNano) => {
                Data::MonthDayNanos(array.as_primitive_opt::<IntervalMonthDayNanoType>()?.values())
            }
            DataType::List(_) => {
                let array = array.as_list_opt()?;
                lists(Spans::Offsets(Numbers::I32(array.value_offsets())), array.values())?
            }
            DataType::LargeList(_) => {
                let array = array.as_list_opt()?;
                lists(Spans::Offsets(Numbers::I64(array.value_offsets())), array.values())?
            }
            DataType::ListView(_) => {
                let array = array.as_list_view_opt()?;
                lists(
                    Spans::Views { starts: Numbers::I32(array.offsets()), lens: Numbers::I32(array.sizes()) },
                    array.values(),
                )?
            }
            DataType::LargeListView(_) => {
                let array = array.as_list_view_opt()?;
                lists(
                    Spans::Views { starts: Numbers::I64(array.offsets()), lens: Numbers::I64(array.sizes()) },
                    array.values(),
                )?
            }
            DataType::FixedSizeList(..) => {
                let array = array.as_fixed_size_list_opt()?;
                lists(Spans::Fixed(array.value_length() as usize), array.values())?
            }
            DataType::Dictionary(..) => {
                let array = array.as_any_dictionary_opt()?;
                Data::Dictionary(Numbers::new(array.keys())?, Box::new(Self::new(kind, array.values())?))
            }
            _ => Strings::new(array).map(Data::Strings).or_else(|| Numbers::new(array).map(Data::Numbers))?,
        };
        Some(Self { kind, nulls: array.nulls().filter(|nulls| nulls.null_count() > 0), data })
    }

    /// It knows nothing of the NULLs among a dictionary's values.
    #[inline]
    pub(crate) fn is_valid(&self, row: usize) -> bool {
        self.nulls.is_none_or(|nulls| nulls.is_valid(row))
    }

    /// Where a row's value is, behind any dictionaries. `None` if it is NULL.
    #[inline]
    pub(crate) fn find(&self, mut row: usize) -> Option<(&Data<'a>, usize)> {
        let mut column = self;
        while column.is_valid(row) {
            match &column.data {
                Data::Null => break,
                Data::Dictionary(keys, values) => (column, row) = (values, keys.index(row)),
                data => return Some((data, row)),
            }
        }
        None
    }

    /// The same for a tile. Calls `visit` unless all the rows are NULL, and returns a mask of those that are not.
    pub(crate) fn find_all(&self, rows: Rows<'_>, wanted: u64, visit: &mut dyn FnMut(&Data<'a>, Rows<'_>)) -> u64 {
        let valid = wanted & self.nulls.map_or(u64::MAX, |nulls| validity(nulls, rows));
        match &self.data {
            _ if valid == 0 => 0,
            Data::Null => 0,
            Data::Dictionary(keys, values) => {
                let (mut loaded, mut picked) = ([0; TILE], [0; TILE]);
                let keys = keys.load(rows, &mut loaded);
                picked.iter_mut().zip(&*keys).for_each(|(slot, &key)| *slot = key as usize);
                // Under a NULL the key may be anything. There is a value 0, since some key is valid.
                bits(!valid & mask(keys.len())).for_each(|row| picked[row] = 0);
                values.find_all(Rows::Picked(&picked[..keys.len()]), valid, visit)
            }
            data => {
                visit(data, rows);
                valid
            }
        }
    }
}

fn validity(nulls: &NullBuffer, rows: Rows<'_>) -> u64 {
    match rows {
        Rows::Run { first, len } => {
            BitChunks::new(nulls.validity(), nulls.offset() + first, len).iter_padded().next().unwrap_or(0)
        }
        Rows::Picked(rows) => rows.iter().rev().fold(0, |mask, &row| mask << 1 | u64::from(nulls.is_valid(row))),
    }
}

/// The mask of the first rows of a tile, of which there is at least one.
#[inline]
pub(crate) fn mask(rows: usize) -> u64 {
    u64::MAX >> (TILE - rows)
}

/// The rows in a mask.
#[inline]
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let row = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(row)
    })
}
