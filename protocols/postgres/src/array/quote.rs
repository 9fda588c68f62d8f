//! An element in text format, which is written first and then quoted where it stands.

use protoenc::{EncodeError, WireEncode, Writer};

use super::is_space;
use crate::value::Bare;
use crate::{EncodeValue, Text};

const QUOTED: u8 = 1;
const ESCAPED: u8 = 2;
const COMMA: u8 = 4;
const SEMICOLON: u8 = 8;

/// What each byte means to an array, as the bits above.
static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'"' | b'\\' => QUOTED | ESCAPED,
            b'{' | b'}' => QUOTED,
            b',' => COMMA,
            b';' => SEMICOLON,
            other if is_space(other) => QUOTED,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
fn class(byte: u8) -> u8 {
    CLASSES[usize::from(byte)]
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn put_element(
    element: &impl EncodeValue<Text>,
    delimiter: u8,
    writer: &mut Writer<'_>,
) -> Result<(), EncodeError> {
    if element.is_null() {
        return writer.put_array(*b"NULL");
    }
    let start = writer.written_mut().len();
    writer.put(&Bare::text(element))?;
    match quoting(&writer.written_mut()[start..], delimiter) {
        Some(backslashes) => quote(start, backslashes, writer),
        None => Ok(()),
    }
}

/// The size of what [`put_element`] writes, which only the text itself can tell.
pub(super) fn element_len(element: &impl EncodeValue<Text>, delimiter: u8) -> Result<usize, EncodeError> {
    if element.is_null() {
        return Ok("NULL".len());
    }
    let quoted = |text: &[u8]| text.len() + quoting(text, delimiter).map_or(0, |backslashes| backslashes + 2);
    let mut short = [0; 512];
    match short.get_mut(..element.value_len()?) {
        Some(text) => Bare::text(element).encode_to_slice(text).map(|len| quoted(&text[..len])),
        None => Bare::text(element).encode_to_vec().map(|text| quoted(&text)),
    }
}

/// If the text needs quotes, how many backslashes it needs inside them.
#[cfg_attr(not(debug_assertions), inline(always))]
fn quoting(text: &[u8], delimiter: u8) -> Option<usize> {
    let classes = text.iter().fold(0, |classes, byte| classes | class(*byte));
    let is_null = <[u8; 4]>::try_from(text).is_ok_and(|word| word.map(|letter| letter | 0x20) == *b"null");
    let backslashes = || if classes & ESCAPED == 0 { 0 } else { text.iter().filter(|byte| is_escaped(**byte)).count() };
    (classes & (QUOTED | class(delimiter)) != 0 || text.is_empty() || is_null).then(backslashes)
}

fn is_escaped(byte: u8) -> bool {
    class(byte) & ESCAPED != 0
}

/// Quotes what has been written since `start`, by moving it up from its end.
fn quote(start: usize, mut backslashes: usize, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
    let mut unmoved = writer.written_mut().len() - start;
    if backslashes > 0 {
        writer.put_zeros(backslashes)?;
    }
    writer.put_array([b'"'; 2])?;
    let text = &mut writer.written_mut()[start..];
    while backslashes > 0 {
        unmoved -= 1;
        let byte = text[unmoved];
        text[unmoved + backslashes + 1] = byte;
        if is_escaped(byte) {
            text[unmoved + backslashes] = b'\\';
            backslashes -= 1;
        }
    }
    text.copy_within(..unmoved, 1);
    text[0] = b'"';
    Ok(())
}
