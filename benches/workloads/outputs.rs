//! protoenc's three calls as contenders, and what each costs for the large messages.

use protoenc::WireEncode;
use protoenc_benches::{Contest, Encoders, Entry, Fresh, Plan, Scratch};
use protoenc_postgres::DataRow;

use super::data::{self, WIDE};
use super::row_description;

pub const PLANS: &[Plan] = &[
    ("encode/outputs_description", || {
        let tables = row_description::short_names().iter().map(row_description::to_protoenc).collect();
        contest("RowDescription, by output", tables)
    }),
    ("encode/outputs_row", || contest("DataRow, by output", data::rows(WIDE).into_iter().map(DataRow::new).collect())),
];

fn contest<M: WireEncode<Context = ()> + Clone + 'static>(title: &str, messages: Vec<M>) -> Contest {
    Encoders::new(title)
        .with(Entry::protoenc("protoenc, warm buffer"), messages.clone(), to_warm)
        .with(Entry::protoenc("protoenc, slice"), messages.clone(), to_slice)
        .with(Entry::protoenc("protoenc, new `Vec`"), messages, to_new)
        .finish()
}

#[inline(never)]
pub fn to_warm(message: &impl WireEncode<Context = ()>, out: &mut Vec<u8>) {
    message.encode(out).unwrap();
}

#[inline(never)]
pub fn to_slice(message: &impl WireEncode<Context = ()>, out: &mut Scratch) {
    out.len = message.encode_to_slice(&mut out.space).unwrap();
}

#[inline(never)]
pub fn to_new(message: &impl WireEncode<Context = ()>, out: &mut Fresh<Vec<u8>>) {
    out.0 = message.encode_to_vec().unwrap();
}
