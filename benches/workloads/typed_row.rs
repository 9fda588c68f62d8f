//! A row of eight typed columns, turned into text on its way into a PostgreSQL DataRow.

use std::sync::Arc;

use bytes::{BufMut, BytesMut};
use pgwire::api::Type;
use pgwire::api::results::{DataRowEncoder, FieldFormat, FieldInfo};
use pgwire::messages::Message;
use pgwire::types::format::FormatOptions;
use protoenc::WireEncode;
use protoenc_benches::{Contest, Encoders, Entry};

use super::data::{self, ROWS};
use super::unchecked::{Cursor, append};

/// No float among them: formatting one takes longer than all the rest, and is the same work for everyone.
#[derive(Clone, Copy, WireEncode)]
#[wire(big, magic = b"D", len = i32, includes_self)]
struct Order {
    #[wire(magic = b"\0\x08", len = i32, decimal)]
    id: i64,
    #[wire(len = i32, decimal)]
    customer: i32,
    #[wire(len = i32)]
    product: &'static str,
    #[wire(len = i32, decimal)]
    quantity: i16,
    #[wire(len = i32, decimal)]
    cents: i64,
    #[wire(len = i32)]
    status: &'static str,
    #[wire(len = i32, null = -1, decimal)]
    coupon: Option<i32>,
    #[wire(len = i32, null = -1)]
    note: Option<&'static str>,
}

const TYPES: [Type; 8] =
    [Type::INT8, Type::INT4, Type::TEXT, Type::INT2, Type::INT8, Type::TEXT, Type::INT4, Type::TEXT];

fn orders() -> Vec<Order> {
    let rng = &mut data::rng();
    let order = |index| Order {
        id: 1_000_000 + index,
        customer: rng.i32(1..250_000),
        product: data::text(rng, 3..=24),
        quantity: rng.i16(1..25),
        cents: data::number(rng, 9) * if rng.u8(..20) == 0 { -1 } else { 1 },
        status: ["new", "paid", "shipped", "delivered"][rng.usize(..4)],
        coupon: (rng.u8(..4) == 0).then(|| rng.i32(1000..10_000)),
        note: rng.bool().then(|| data::text(rng, 4..=36)),
    };
    (0..ROWS as i64).map(order).collect()
}

pub fn encode() -> Contest {
    let schema = Arc::new(TYPES.map(|ty| FieldInfo::new(String::new(), None, None, ty, FieldFormat::Text)).to_vec());
    let (mut by_schema, mut by_type) = (DataRowEncoder::new(schema.clone()), DataRowEncoder::new(schema));
    let options = FormatOptions::default();
    Encoders::new("typed row of 8 columns as text")
        .with(Entry::PROTOENC, orders(), with_protoenc)
        .with(Entry::UNCHECKED, orders(), unchecked)
        .with(Entry::peer("`BytesMut` and itoa"), orders(), with_bytes_mut)
        .with(Entry::peer("pgwire, types given").floor(5.0), orders(), move |order, out| {
            with_pgwire_types_given(order, &mut by_type, &options, out)
        })
        .with(Entry::peer("pgwire, `encode_field`").floor(5.0), orders(), move |order, out| {
            with_pgwire(order, &mut by_schema, out)
        })
        .finish()
}

#[inline(never)]
fn with_protoenc(order: &Order, out: &mut Vec<u8>) {
    order.encode(out).unwrap();
}

#[inline(never)]
fn unchecked(order: &Order, out: &mut Vec<u8>) {
    #[inline(always)]
    unsafe fn number(at: &mut Cursor, value: i64) {
        // SAFETY: the caller leaves room for a prefix and 20 bytes.
        unsafe {
            let mut prefix = at.skip(4);
            at.decimal(value);
            prefix.put((at.since(prefix) as u32 - 4).to_be_bytes());
        }
    }

    let at_most = 7 + 8 * 4 + 5 * 20 + order.product.len() + order.status.len() + order.note.map_or(0, str::len);
    assert!(at_most <= i32::MAX as usize);
    // SAFETY: `at_most` covers the header, eight prefixes, five numbers and the three strings.
    unsafe {
        append(out, at_most, |at| {
            at.put(*b"D");
            let mut prefix = at.skip(4);
            at.put(8u16.to_be_bytes());
            number(at, order.id);
            number(at, order.customer.into());
            at.cell(Some(order.product.as_bytes()));
            number(at, order.quantity.into());
            number(at, order.cents);
            at.cell(Some(order.status.as_bytes()));
            match order.coupon {
                Some(coupon) => number(at, coupon.into()),
                None => at.cell(None),
            }
            at.cell(order.note.map(str::as_bytes));
            prefix.put((at.since(prefix) as u32).to_be_bytes());
            true
        });
    }
}

#[inline(never)]
fn with_bytes_mut(order: &Order, out: &mut BytesMut) {
    let start = out.len();
    out.put_slice(b"D\0\0\0\0\0\x08");
    let mut digits = itoa::Buffer::new();
    let mut cell = |text: Option<&str>| super::data_row::put_cell(text.map(str::as_bytes), out);
    cell(Some(digits.format(order.id)));
    cell(Some(digits.format(order.customer)));
    cell(Some(order.product));
    cell(Some(digits.format(order.quantity)));
    cell(Some(digits.format(order.cents)));
    cell(Some(order.status));
    cell(order.coupon.map(|coupon| digits.format(coupon)));
    cell(order.note);
    let len = (out.len() - start - 1) as u32;
    out[start + 1..start + 5].copy_from_slice(&len.to_be_bytes());
}

#[inline(never)]
fn with_pgwire(order: &Order, encoder: &mut DataRowEncoder, out: &mut BytesMut) {
    encoder.encode_field(&order.id).unwrap();
    encoder.encode_field(&order.customer).unwrap();
    encoder.encode_field(&order.product).unwrap();
    encoder.encode_field(&order.quantity).unwrap();
    encoder.encode_field(&order.cents).unwrap();
    encoder.encode_field(&order.status).unwrap();
    encoder.encode_field(&order.coupon).unwrap();
    encoder.encode_field(&order.note).unwrap();
    encoder.take_row().encode(out).unwrap();
}

/// pgwire's quickest way: `encode_field` clones an `Arc` for every value, and this does not.
#[inline(never)]
fn with_pgwire_types_given(order: &Order, encoder: &mut DataRowEncoder, options: &FormatOptions, out: &mut BytesMut) {
    let text = FieldFormat::Text;
    encoder.encode_field_with_type_and_format(&order.id, &Type::INT8, text, options).unwrap();
    encoder.encode_field_with_type_and_format(&order.customer, &Type::INT4, text, options).unwrap();
    encoder.encode_field_with_type_and_format(&order.product, &Type::TEXT, text, options).unwrap();
    encoder.encode_field_with_type_and_format(&order.quantity, &Type::INT2, text, options).unwrap();
    encoder.encode_field_with_type_and_format(&order.cents, &Type::INT8, text, options).unwrap();
    encoder.encode_field_with_type_and_format(&order.status, &Type::TEXT, text, options).unwrap();
    encoder.encode_field_with_type_and_format(&order.coupon, &Type::INT4, text, options).unwrap();
    encoder.encode_field_with_type_and_format(&order.note, &Type::TEXT, text, options).unwrap();
    encoder.take_row().encode(out).unwrap();
}
