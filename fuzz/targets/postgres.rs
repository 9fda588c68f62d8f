//! Both sides of a PostgreSQL connection, from its first byte and from after authentication; and typed values.
#![no_main]

mod conversation;

use protocol::{Conversation, DecodeValue, EncodeValue, Limits, Text, TextRow};
use protoenc::WireEncode;
use protoenc_postgres as protocol;

fn repair(message: &mut [u8]) {
    // A client's first messages have no tag, and their length starts with a zero.
    let start = usize::from(message.first() != Some(&0));
    let len = message.len().saturating_sub(start) as u32;
    if let Some(field) = message.get_mut(start..start + 4) {
        field.copy_from_slice(&len.to_be_bytes());
    }
}

/// However a value is spelled, it is printed in a way that reads back as the same.
fn check_spelling<T: EncodeValue<Text> + for<'de> DecodeValue<'de, Text>>(text: &[u8]) {
    const ROW_HEADER: usize = 11;
    let Ok(value) = T::decode_value(text) else { return };
    let print = |value: T| TextRow::new([value]).encode_to_vec().unwrap();
    let row = print(value);
    assert_eq!(print(T::decode_value(&row[ROW_HEADER..]).unwrap()), row);
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    conversation::check(&Conversation::new(), data, repair);
    conversation::check(&Conversation::established(Limits::default()), data, repair);
    check_spelling::<bool>(data);
    check_spelling::<i64>(data);
    check_spelling::<u32>(data);
    check_spelling::<u64>(data);
    check_spelling::<f32>(data);
    check_spelling::<f64>(data);
    check_spelling::<Vec<u8>>(data);
});
