//! Arrow batches as result sets. Costs are for one row.

mod batches;
mod mysql;
mod postgres;

use arrow_array::RecordBatch;
use protoenc_arrow::postgres::Format;
use protoenc_benches::{Contest, Encoders, Plan};

use self::batches::{
    ROWS, lineitem, lineitem_in_cents, lineitem_with_fractions, lists_and_long_text, mixed, with_nulls,
};

const LINEITEM: Table = ("lineitem", lineitem);
const CENTS: Table = ("lineitem with integers for decimals", lineitem_in_cents);
const FRACTIONS: Table = ("lineitem without whole decimals", lineitem_with_fractions);
const NULLS: Table = ("integers and strings with NULLs", with_nulls);
const LONG: Table = ("lists and long strings", lists_and_long_text);
const MIXED: Table = ("timestamps, floats and numbers", mixed);

pub const PLANS: &[Plan] = &[
    ("arrow/lineitem_text", || postgres::rows(LINEITEM, Format::TEXT, 8.0)),
    ("arrow/nulls_text", || postgres::rows(NULLS, Format::TEXT, 5.0)),
    ("arrow/mixed_text", || postgres::rows(MIXED, Format::TEXT, 3.0)),
    ("arrow/long_text", || postgres::rows(LONG, Format::TEXT, 1.0)),
    ("arrow/cents_binary", || postgres::rows(CENTS, Format::BINARY, 5.0)),
    ("arrow/lineitem_binary", || postgres::rows(FRACTIONS, Format::BINARY, 5.0)),
    ("arrow/nulls_binary", || postgres::rows(NULLS, Format::BINARY, 5.0)),
    ("arrow/long_binary", || postgres::rows(LONG, Format::BINARY, 1.0)),
    ("arrow/cents_copy", || postgres::copy(CENTS)),
    ("arrow/lineitem_copy", || postgres::copy(FRACTIONS)),
    ("arrow/nulls_copy", || postgres::copy(NULLS)),
    ("arrow/lineitem_mysql", || mysql::rows(LINEITEM)),
    ("arrow/nulls_mysql", || mysql::rows(NULLS)),
];

type Table = (&'static str, fn() -> RecordBatch);

/// Enough batches that a branch predictor cannot learn them.
fn several((_, batch): Table) -> Vec<RecordBatch> {
    fastrand::seed(1);
    std::iter::repeat_with(batch).take(4).collect()
}

fn by_row(encoders: Encoders) -> Contest {
    let mut contest = encoders.finish();
    contest.contenders.iter_mut().for_each(|contender| contender.messages *= ROWS);
    contest
}
