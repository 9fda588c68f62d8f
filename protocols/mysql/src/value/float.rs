//! Floats as the servers print them.

/// Room for a sign, `0.`, 14 zeroes and 17 digits.
pub(super) type Room = [u8; 64];

/// Writes the digits of `shortest`, which is how `zmij` spells a float other than zero, in the servers' notation. They
/// use an exponent below 1e-15, and for whole numbers from 1e15.
#[inline(never)]
pub(super) fn respell<'a>(shortest: &str, room: &'a mut Room) -> &'a [u8] {
    const ZEROES: &[u8] = &[b'0'; 15];
    let magnitude = shortest.trim_start_matches('-');
    let (mantissa, exponent) = magnitude.split_once('e').unwrap_or((magnitude, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));

    let mut joined = [0; 32];
    let mut digits = join(&[whole.as_bytes(), fraction.as_bytes()], &mut joined);
    // How many digits come before the point.
    let mut point = whole.len() as i32 + exponent.parse().unwrap_or(0);
    while let [b'0', rest @ ..] = digits {
        (digits, point) = (rest, point - 1);
    }
    while let [rest @ .., b'0'] = digits {
        digits = rest;
    }

    let (sign, places) = (&shortest.as_bytes()[..shortest.len() - magnitude.len()], point.unsigned_abs() as usize);
    match point {
        -14..=0 => join(&[sign, b"0.", &ZEROES[..places], digits], room),
        1.. if places < digits.len() => join(&[sign, &digits[..places], b".", &digits[places..]], room),
        1..=15 => join(&[sign, digits, &ZEROES[..places - digits.len()]], room),
        _ => {
            let (first, rest) = digits.split_at(1);
            let dot: &[u8] = if rest.is_empty() { b"" } else { b"." };
            let mark: &[u8] = if point < 0 { b"e-" } else { b"e" };
            // The exponent is at least 15 either way.
            let exponent = (point - 1).unsigned_abs();
            let padded = [100, 10, 1].map(|unit| b'0' + (exponent / unit % 10) as u8);
            join(&[sign, first, dot, rest, mark, &padded[usize::from(exponent < 100)..]], room)
        }
    }
}

fn join<'a>(parts: &[&[u8]], room: &'a mut [u8]) -> &'a [u8] {
    let mut len = 0;
    for part in parts {
        room[len..len + part.len()].copy_from_slice(part);
        len += part.len();
    }
    &room[..len]
}
