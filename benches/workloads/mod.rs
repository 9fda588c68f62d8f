//! One file a message: its data, and a function for each contender that is never inlined, so that profiles name it.

mod adsb;
mod arrow;
mod bind;
mod bit_fields;
mod bulk;
mod checksum;
mod column_definition;
mod data;
mod data_row;
mod header;
mod ipv4;
mod kafka_metadata;
mod lenenc;
mod mqtt;
mod mysql_binary_row;
mod mysql_text_row;
mod outputs;
mod row_description;
mod sps;
mod typed_row;
mod u32_array;
mod unchecked;
mod varints;

use protoenc_benches::Plan;

/// Every contest, in the order of the tables. A new file adds its `PLANS` here.
const FILES: &[&[Plan]] = &[
    MESSAGES,
    outputs::PLANS,
    header::PLANS,
    lenenc::PLANS,
    ipv4::PLANS,
    checksum::PLANS,
    varints::PLANS,
    mqtt::PLANS,
    bit_fields::PLANS,
    adsb::PLANS,
    sps::PLANS,
    arrow::PLANS,
];

pub fn all() -> Vec<Plan> {
    FILES.concat()
}

const MESSAGES: &[Plan] = &[
    ("encode/row_description_short", row_description::encode::short_names),
    ("encode/row_description_long", row_description::encode::long_names),
    ("encode/row_description_varied", row_description::encode::varied_names),
    ("encode/data_row", data_row::encode),
    ("encode/typed_row", typed_row::encode),
    ("encode/bind", bind::encode),
    ("encode/column_definition", column_definition::encode),
    ("encode/mysql_text_row", mysql_text_row::encode),
    ("encode/mysql_binary_row", mysql_binary_row::encode),
    ("encode/kafka_metadata", kafka_metadata::encode),
    ("encode/u32_array", u32_array::encode),
    ("encode/payload", bulk::payload),
    ("encode/encoded", bulk::encoded),
    ("decode/row_description_short", row_description::decode::short_names),
    ("decode/row_description_varied", row_description::decode::varied_names),
    ("decode/data_row", data_row::decode),
    ("decode/bind", bind::decode),
    ("decode/column_definition", column_definition::decode),
    ("decode/mysql_text_row", mysql_text_row::decode),
    ("decode/mysql_binary_row", mysql_binary_row::decode),
    ("decode/kafka_metadata", kafka_metadata::decode),
    ("decode/u32_array", u32_array::decode),
];
