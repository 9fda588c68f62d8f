//! The types of the mapping, and tables of them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::DataType::{self, *};
use arrow_schema::{Field, IntervalUnit, Schema, TimeUnit};
use fastrand::Rng;

use crate::arrays::array;
use crate::cells::{Cell, Dice, Domain, item, value_type};

pub fn field(data_type: DataType) -> Field {
    Field::new("item", data_type, true)
}

fn extension(data_type: DataType, name: &str) -> Field {
    field(data_type).with_metadata(HashMap::from([("ARROW:extension:name".to_owned(), name.to_owned())]))
}

/// Every type that is neither a list nor a dictionary.
fn leaves(rng: &mut Rng) -> Vec<Field> {
    use TimeUnit::*;
    let mut types =
        vec![Null, Boolean, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64, Float16, Float32, Float64];
    types.extend([Date32, Date64, Time32(Second), Time32(Millisecond), Time64(Microsecond), Time64(Nanosecond)]);
    for unit in [Second, Millisecond, Microsecond, Nanosecond] {
        types.extend([Timestamp(unit, None), Timestamp(unit, Some("Asia/Tokyo".into())), Duration(unit)]);
    }
    types.extend([IntervalUnit::YearMonth, IntervalUnit::DayTime, IntervalUnit::MonthDayNano].map(Interval));
    types.extend([Utf8, LargeUtf8, Utf8View, Binary, LargeBinary, BinaryView, FixedSizeBinary(16)]);
    types.extend([FixedSizeBinary(rng.choice([0, 1, 17, 300]).unwrap()), Decimal128(15, 2)]);
    for (decimal, most) in [(Decimal32 as fn(_, _) -> _, 9), (Decimal64, 18), (Decimal128, 38), (Decimal256, 76)] {
        let digits = rng.u8(1..=most);
        types.extend([decimal(most, rng.i8(0..=most as i8)), decimal(digits, rng.i8(0..=digits.min(30) as i8))]);
        types.push(decimal(rng.u8(1..=most), if rng.bool() { rng.i8(-9..=0) } else { rng.i8(..0) }));
    }
    let json = extension(rng.choice([Utf8, LargeUtf8, Utf8View]).unwrap(), "arrow.json");
    types.into_iter().map(field).chain([json, extension(FixedSizeBinary(16), "arrow.uuid")]).collect()
}

fn list_of(item: Field, rng: &mut Rng) -> Field {
    let item = Arc::new(item);
    field(match rng.u8(..5) {
        0 => List(item),
        1 => LargeList(item),
        2 => ListView(item),
        3 => LargeListView(item),
        _ => FixedSizeList(item, rng.choice([0, 1, 2, 2, 3]).unwrap()),
    })
}

fn dictionary_of(values: Field, keys: DataType) -> Field {
    let data_type = Dictionary(keys.into(), values.data_type().clone().into());
    values.with_data_type(data_type)
}

/// Each leaf as it is, in a dictionary, in a list, and in some nest of those.
fn fields(rng: &mut Rng) -> Vec<Field> {
    let mut fields = Vec::new();
    for leaf in leaves(rng) {
        let mut nest = leaf.clone();
        for _ in 0..rng.choice([2, 2, 3, 4]).unwrap() {
            nest = if rng.u8(..4) == 0 { dictionary_of(nest, Int32) } else { list_of(nest, rng) };
        }
        let keys = rng.choice([Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64]).unwrap();
        let is_nullable = leaf.data_type() == &Null || rng.u8(..4) > 0;
        fields.extend([
            dictionary_of(leaf.clone(), keys),
            list_of(leaf.clone(), rng),
            nest,
            leaf.with_nullable(is_nullable),
        ]);
    }
    rng.shuffle(&mut fields);
    // Most tables are to have no lists, or nothing else, since one list changes how a whole row is written.
    fields[50..].sort_by_key(|field| item(field).is_some());
    fields
}

pub struct Table {
    pub batch: RecordBatch,
    /// The values, by column.
    pub cells: Vec<Vec<Cell>>,
    /// Whether the encoder has to round.
    pub has_nanos: bool,
    /// All rows, none, and some.
    pub slices: [Range<usize>; 3],
    /// How to draw it again.
    pub label: String,
}

impl Table {
    pub fn new(fields: Vec<Field>, cells: Vec<Vec<Cell>>, rng: &mut Rng) -> Self {
        let arrays = fields.iter().zip(&cells).map(|(field, cells)| array(field.data_type(), cells, rng)).collect();
        let named = fields.into_iter().enumerate().map(|(index, field)| field.with_name(format!("c{index}")));
        let batch = RecordBatch::try_new(Arc::new(Schema::new(named.collect::<Vec<_>>())), arrays).unwrap();
        let (rows, start) = (batch.num_rows(), rng.usize(..batch.num_rows()));
        let slices = [0..rows, start..start, start..rng.usize(start..=rows)];
        Self { batch, cells, has_nanos: false, slices, label: String::new() }
    }

    /// If this table is long and has no lists: one that repeats its columns until few rows fit a cache, and the SQL
    /// that makes the same of the table `t`.
    pub fn widened(&self) -> Option<(Self, String)> {
        if self.batch.num_rows() < 129 || self.cells.len() < 6 || self.fields().any(|field| item(field).is_some()) {
            return None;
        }
        let sources = (0..self.cells.len()).cycle().take(500);
        let fields = sources.clone().map(|source| self.batch.schema_ref().field(source).clone()).collect();
        let cells = sources.clone().map(|source| self.cells[source].clone()).collect();
        let wide = Self::new(fields, cells, &mut Rng::with_seed(0));
        let columns = join(sources.enumerate().map(|(index, source)| format!("c{source} c{index}")));
        let label = format!("{}, widened", self.label);
        Some((Self { has_nanos: self.has_nanos, label, ..wide }, format!("(select n, {columns} from t) wide")))
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.batch.schema_ref().fields().iter().map(|field| &**field)
    }

    /// `c0, c1`, with what `suffix` says behind each name.
    pub fn columns(&self, suffix: impl Fn(&Field) -> String) -> String {
        join(self.fields().map(|field| format!("{} {}", field.name(), suffix(field))))
    }

    /// The rows for `insert`, each after its number.
    pub fn values(&self, literal: fn(&Field, &Cell) -> String) -> String {
        let row = |row| join(self.fields().zip(&self.cells).map(|(field, cells)| literal(field, &cells[row])));
        join((0..self.batch.num_rows()).map(|index| format!("({index}, {})", row(index))))
    }

    /// Fails at the first row that differs from the server's.
    #[track_caller]
    pub fn assert_rows(&self, what: &str, rows: &Range<usize>, mut ours: &[u8], theirs: &[Vec<u8>]) {
        assert_eq!(theirs.len(), self.batch.num_rows(), "{what}, {}", self.label);
        for row in rows.clone() {
            let Some(rest) = ours.strip_prefix(&theirs[row][..]) else {
                let cells = self
                    .fields()
                    .zip(&self.cells)
                    .map(|(field, cells)| format!("\n{}: {:?}", field.data_type(), cells[row]));
                let (ours, theirs) =
                    (ours[..ours.len().min(theirs[row].len() + 8)].escape_ascii(), theirs[row].escape_ascii());
                panic!(
                    "{what}, {}, row {row} of {rows:?}{}\n  ours: {ours}\ntheirs: {theirs}",
                    self.label,
                    join(cells)
                );
            };
            ours = rest;
        }
        assert!(ours.is_empty(), "{what}, {}: bytes follow the rows {rows:?}", self.label);
    }
}

/// Tables of up to `widest` columns, which together have each field that the server `has`.
pub fn tables(domain: Domain, widest: usize, has: fn(&Field) -> bool) -> impl Iterator<Item = Table> {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let first: u64 = setting("PROTOENC_ARROW_SEED", 0);
    (first..first + setting("PROTOENC_ARROW_ROUNDS", 1)).flat_map(move |seed| {
        let mut rng = Rng::with_seed(seed);
        let mut fields = fields(&mut rng).into_iter().filter(has).peekable();
        std::iter::from_fn(move || {
            fields.peek()?;
            let fields: Vec<_> = fields.by_ref().take(rng.usize(1..=widest)).collect();
            let (rows, has_nanos) = (rng.choice([1, 63, 64, 65, 129, 200, 200, 260]).unwrap(), rng.u8(..3) == 0);
            let cells = fields.iter().map(|field| {
                let mut dice = Dice { rng: &mut rng, domain, has_nanos, bits: 0, longest: 0, nulls_in_100: 0 };
                // A dictionary's values repeat, and must be few enough for the smallest keys.
                let distinct = if value_type(field.data_type()) == field.data_type() { rows } else { 90 };
                let cells = dice.column(field, distinct);
                (0..rows).map(|row| cells[if row < distinct { row } else { rng.usize(..distinct) }].clone()).collect()
            });
            let cells = cells.collect();
            Some(Table {
                has_nanos,
                label: format!("PROTOENC_ARROW_SEED={seed}"),
                ..Table::new(fields, cells, &mut rng)
            })
        })
    })
}

pub fn join(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

pub fn hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .map(|digit| char::from_digit(digit.into(), 16).unwrap())
        .collect()
}

/// `-25:00:00.000001`
pub fn clock(micros: i128) -> String {
    let (sign, seconds, fraction) =
        (if micros < 0 { "-" } else { "" }, micros.abs() / 1_000_000, micros.abs() % 1_000_000);
    format!("{sign}{:02}:{:02}:{:02}.{fraction:06}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
