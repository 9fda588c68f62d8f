//! UUIDs and network addresses. The server takes no white space around either.

use std::net::IpAddr;
use std::str;

use super::{Parsed, parsed, value_of};
use crate::{Inet, Uuid, ValueError};

/// Braces are optional, and so is a hyphen after any four digits but the last.
fn uuid(text: &[u8]) -> Option<Uuid> {
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let (mut bytes, mut text) =
        ([0; 16], text.strip_prefix(b"{").and_then(|text| text.strip_suffix(b"}")).unwrap_or(text));
    for (index, byte) in bytes.iter_mut().enumerate() {
        if index > 0 && index % 2 == 0 {
            text = text.strip_prefix(b"-").unwrap_or(text);
        }
        let (&[high, low], rest) = text.split_first_chunk()?;
        (*byte, text) = (digit(high)? << 4 | digit(low)?, rest);
    }
    text.is_empty().then_some(Uuid(bytes))
}

fn inet(text: &[u8]) -> Parsed<Inet> {
    const MALFORMED: ValueError = ValueError("the value is not an `inet` like `192.0.2.1`, `192.0.2.1/24` or `::1`");
    let mut parts = text.splitn(2, |&byte| byte == b'/');
    let addr: IpAddr = parts.next().and_then(|addr| str::from_utf8(addr).ok()?.parse().ok()).ok_or(MALFORMED)?;
    match parts.next() {
        None => Ok(addr.into()),
        Some(digits @ ([b'0'] | [b'1'..=b'9', ..])) if digits.iter().all(u8::is_ascii_digit) => {
            value_of(digits).try_into().ok().and_then(|len| Inet::new(addr, len)).ok_or(Inet::LONG_PREFIX)
        }
        Some(_) => Err(MALFORMED),
    }
}

parsed!(Uuid, |text| uuid(text).ok_or(ValueError("the value is not a `uuid` of 32 hex digits")));
parsed!(Inet, inet);
