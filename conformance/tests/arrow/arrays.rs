//! Laying values out as Arrow arrays, as awkwardly as Arrow allows.
//!
//! Every array is a slice of a larger one. Junk that no server could hold lies around it, under its NULLs, between its
//! lists and in its dictionaries.

use std::sync::Arc;

use arrow_array::types::{IntervalDayTime, IntervalMonthDayNano};
use arrow_array::*;
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer, i256};
use arrow_schema::{DataType, IntervalUnit};
use fastrand::Rng;

use crate::cells::Cell;

pub fn array(data_type: &DataType, cells: &[Cell], rng: &mut Rng) -> ArrayRef {
    let [before, after] = [0; 2].map(|_| rng.choice([0, 0, 1, 3, 11]).unwrap());
    let mut all: Vec<_> = (0..before + after).map(|_| junk(data_type, rng)).collect();
    all.splice(before..before, cells.iter().cloned());
    whole(data_type, all, rng).slice(before, cells.len())
}

fn junk(data_type: &DataType, rng: &mut Rng) -> Cell {
    use DataType::*;
    match data_type {
        Null => Cell::Null,
        Dictionary(_, values) => junk(values, rng),
        Interval(_) => Cell::Interval(rng.i32(..), rng.i32(..), rng.i64(..)),
        Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView => {
            Cell::Bytes(b"\0junk".repeat(rng.choice([0, 0, 1, 4, 60]).unwrap()))
        }
        FixedSizeBinary(len) => Cell::Bytes(vec![0; *len as usize]),
        FixedSizeList(item, len) => Cell::List((0..*len).map(|_| junk(item.data_type(), rng)).collect()),
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) => {
            Cell::List((0..rng.u8(..3)).map(|_| junk(item.data_type(), rng)).collect())
        }
        // All ones is a NaN, and zeros are what most writers leave.
        _ if rng.bool() => Cell::of(rng.i128(-1..=0)),
        _ => Cell::Number(i256::from_parts(rng.u128(..), rng.i128(..))),
    }
}

fn whole(data_type: &DataType, mut cells: Vec<Cell>, rng: &mut Rng) -> ArrayRef {
    use DataType::*;
    match data_type {
        Null => return Arc::new(NullArray::new(cells.len())),
        Dictionary(keys, values) => return dictionary(keys, values, &cells, rng),
        _ => {}
    }
    let nulls = NullBuffer::from_iter(cells.iter().map(|cell| *cell != Cell::Null));
    cells.iter_mut().filter(|cell| **cell == Cell::Null).for_each(|cell| *cell = junk(data_type, rng));

    let is_large = matches!(data_type, LargeUtf8 | LargeBinary | LargeList(_) | LargeListView(_));
    let places =
        |places: Vec<usize>| integers(if is_large { 8 } else { 4 }, places.into_iter().map(|at| i256::from(at as i64)));
    let ends = |lens: Vec<usize>| {
        let mut all = vec![0];
        lens.iter().enumerate().for_each(|(index, len)| all.push(all[index] + len));
        places(all)
    };
    let numbers = cells.iter().map(|cell| if let Cell::Number(number) = cell { *number } else { panic!("{cell:?}") });
    let strings = cells.iter().map(|cell| if let Cell::Bytes(bytes) = cell { &bytes[..] } else { panic!("{cell:?}") });
    let lists = cells.iter().map(|cell| if let Cell::List(items) = cell { &items[..] } else { panic!("{cell:?}") });
    let spans =
        cells.iter().map(|cell| if let Cell::Interval(a, b, c) = *cell { (a, b, c) } else { panic!("{cell:?}") });

    let (buffers, child) = match data_type {
        Boolean => (vec![BooleanBuffer::from_iter(numbers.map(|number| number != i256::ZERO)).into_inner()], None),
        Interval(IntervalUnit::YearMonth) => (vec![spans.map(|(months, ..)| months).collect()], None),
        Interval(IntervalUnit::DayTime) => {
            (vec![spans.map(|(_, days, millis)| IntervalDayTime::new(days, millis as i32)).collect()], None)
        }
        Interval(_) => {
            (vec![spans.map(|(months, days, nanos)| IntervalMonthDayNano::new(months, days, nanos)).collect()], None)
        }
        Utf8 | LargeUtf8 | Binary | LargeBinary => {
            (vec![ends(strings.clone().map(<[u8]>::len).collect()), strings.flatten().copied().collect()], None)
        }
        Utf8View | BinaryView => {
            let mut builder = builder::BinaryViewBuilder::new().with_fixed_block_size(1000);
            strings.for_each(|bytes| builder.append_value(bytes));
            (builder.finish().to_data().buffers().to_vec(), None)
        }
        FixedSizeBinary(_) => (vec![strings.flatten().copied().collect()], None),
        FixedSizeList(item, _) => (vec![], Some((item, lists.flatten().cloned().collect()))),
        List(item) | LargeList(item) => {
            (vec![ends(lists.clone().map(<[Cell]>::len).collect())], Some((item, lists.flatten().cloned().collect())))
        }
        // These are stored back to front, with gaps.
        ListView(item) | LargeListView(item) => {
            let (mut items, mut starts) = (Vec::new(), Vec::new());
            for list in lists.clone().rev() {
                items.extend((rng.u8(..8) == 0).then(|| junk(item.data_type(), rng)));
                starts.insert(0, items.len());
                items.extend_from_slice(list);
            }
            (vec![places(starts), places(lists.map(<[Cell]>::len).collect())], Some((item, items)))
        }
        _ => (vec![integers(data_type.primitive_width().unwrap(), numbers)], None),
    };
    let child = child.map(|(item, items): (_, Vec<_>)| array(item.data_type(), &items, rng).to_data());
    let builder = new_empty_array(data_type).into_data().into_builder().len(cells.len()).nulls(Some(nulls));
    make_array(builder.buffers(buffers).child_data(child.into_iter().collect()).build().unwrap())
}

fn integers(width: usize, numbers: impl Iterator<Item = i256>) -> Buffer {
    match width {
        1 => numbers.map(|number| number.as_i128() as i8).collect(),
        2 => numbers.map(|number| number.as_i128() as i16).collect(),
        4 => numbers.map(|number| number.as_i128() as i32).collect(),
        8 => numbers.map(|number| number.as_i128() as i64).collect(),
        16 => numbers.map(i256::as_i128).collect(),
        _ => numbers.collect(),
    }
}

/// A NULL is a NULL key, or a key of a NULL.
fn dictionary(key_type: &DataType, value_type: &DataType, cells: &[Cell], rng: &mut Rng) -> ArrayRef {
    let mut values = vec![junk(value_type, rng)];
    let mut key = |cell: &Cell| {
        if *cell == Cell::Null && rng.bool() {
            return Cell::Null;
        }
        let known = values.iter().position(|value| value == cell).unwrap_or_else(|| {
            values.push(cell.clone());
            values.len() - 1
        });
        Cell::of(known as i128)
    };
    let keys: Vec<_> = cells.iter().map(&mut key).collect();
    let data_type = DataType::Dictionary(key_type.clone().into(), value_type.clone().into());
    let builder = whole(key_type, keys, rng).into_data().into_builder().data_type(data_type);
    make_array(builder.child_data(vec![array(value_type, &values, rng).to_data()]).build().unwrap())
}
