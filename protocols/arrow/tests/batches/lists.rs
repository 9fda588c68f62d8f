//! Lists as PostgreSQL's arrays and as JSON, and the other values that MySQL has no type for.

use std::sync::Arc;

use arrow_array::types::{Int32Type, IntervalMonthDayNano};
use arrow_array::*;
use arrow_buffer::OffsetBuffer;
use arrow_schema::Field;

use crate::support::*;

/// `None` makes a NULL list.
pub fn lists<const N: usize>(lens: [Option<usize>; N], items: ArrayRef) -> ArrayRef {
    let field = Arc::new(Field::new_list_field(items.data_type().clone(), true));
    let offsets = OffsetBuffer::from_lengths(lens.map(|len| len.unwrap_or(0)));
    array(ListArray::new(field, offsets, items, Some(lens.iter().map(Option::is_some).collect())))
}

#[test]
fn every_layout_of_list() {
    let rows = || [Some(vec![Some(0), Some(0)]), Some(vec![Some(1), None]), None, Some(vec![Some(-3), Some(4)])];
    for column in [
        array(ListArray::from_iter_primitive::<Int32Type, _, _>(rows())),
        array(LargeListArray::from_iter_primitive::<Int32Type, _, _>(rows())),
        array(ListViewArray::from_iter_primitive::<Int32Type, _, _>(rows())),
        array(LargeListViewArray::from_iter_primitive::<Int32Type, _, _>(rows())),
        array(FixedSizeListArray::from_iter_primitive::<Int32Type, _, _>(rows(), 2)),
    ] {
        assert_eq!(postgres_text(column.slice(1, 3)), [Some("{1,NULL}".into()), None, Some("{-3,4}".into())]);
        assert_eq!(mysql_text(column.slice(1, 3)), [Some("[1,null]".into()), None, Some("[-3,4]".into())]);
    }
}

#[test]
fn nested_lists() {
    let inner = lists([3, 3, 0, 0].map(Some), array(Int32Array::from_iter_values(1..=6)));
    let outer = lists([2, 0, 2].map(Some), inner);
    assert_eq!(postgres_text(outer.clone()), some(["{{1,2,3},{4,5,6}}", "{}", "{}"]));
    assert_eq!(mysql_text(outer), some(["[[1,2,3],[4,5,6]]", "[]", "[[],[]]"]));

    let ragged = lists([Some(3)], lists([Some(1), None, Some(2)], array(BooleanArray::from(vec![true, false, true]))));
    assert_eq!(mysql_text(ragged), some(["[[true],null,[false,true]]"]));
}

#[test]
fn elements_are_quoted_as_each_notation_asks() {
    let text = lists([Some(4)], array(StringArray::from(vec!["a", "", "q\"\\\n", "é"])));
    assert_eq!(postgres_text(text.clone()), some(["{a,\"\",\"q\\\"\\\\\n\",é}"]));
    assert_eq!(mysql_text(text), some([r#"["a","","q\"\\\u000a","é"]"#]));

    let one = |items| mysql_text(lists([Some(1)], items));
    assert_eq!(one(array(BinaryArray::from(vec![&b"\0\xff"[..]]))), some([r#"["00ff"]"#]));
    assert_eq!(one(array(TimestampSecondArray::from(vec![86_401]))), some([r#"["1970-01-02 00:00:01"]"#]));
    assert_eq!(one(array(Float64Array::from(vec![1e300]))), some(["[1e+300]"]));
    assert_eq!(one(array(Decimal32Array::from(vec![-5]).with_precision_and_scale(5, 2).unwrap())), some(["[-0.05]"]));
}

/// PostgreSQL's manual has the first two, under `intervalstyle`.
#[test]
fn intervals_in_iso_8601() {
    let span = 14_706_000_000_000;
    let spans = [(14, 0, 0), (-14, 3, -span), (0, 0, 0), (0, 0, 1000), (0, 0, -59_999_999_000)];
    let column = array(IntervalMonthDayNanoArray::from_iter_values(
        spans.map(|(months, days, nanos)| IntervalMonthDayNano::new(months, days, nanos)),
    ));
    assert_eq!(
        mysql_text(column.clone()),
        some(["P1Y2M", "P-1Y-2M3DT-4H-5M-6S", "PT0S", "PT0.000001S", "PT-59.999999S"])
    );
    assert_eq!(postgres_text(column)[..2], some(["1 year 2 mons", "-1 years -2 mons +3 days -04:05:06"]));
}
