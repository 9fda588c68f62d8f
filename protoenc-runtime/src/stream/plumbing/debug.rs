//! How bytes appear in logs.

use core::fmt::{self, Write};

/// Shows bytes as quoted text: UTF-8 as a `str` would be, and any other byte like `\xff`.
#[derive(Clone, Copy)]
pub struct Escaped<'a>(pub &'a [u8]);

impl fmt::Debug for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for chunk in self.0.utf8_chunks() {
            for character in chunk.valid().chars() {
                match character {
                    '\'' => f.write_char(character)?,
                    '\0' => f.write_str("\\0")?,
                    // Binary values are full of these, and `\x01` is easier to read than `\u{1}`.
                    _ if character.is_ascii() => write!(f, "{}", (character as u8).escape_ascii())?,
                    _ => write!(f, "{}", character.escape_debug())?,
                }
            }
            write!(f, "{}", chunk.invalid().escape_ascii())?;
        }
        f.write_char('"')
    }
}

/// Stands in for a secret.
#[derive(Clone, Copy)]
pub struct Redacted;

impl fmt::Debug for Redacted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<redacted>")
    }
}
