//! Text output. Each type has one `print` method, which serves to write it, to size it and to display it.

use std::fmt;

use protoenc::__plumbing::eight_digits;
use protoenc::{EncodeError, Writer};

use crate::{EncodeValue, Text};

pub(super) type Printed = Result<(), EncodeError>;

/// Where ASCII text goes.
pub(super) trait Out {
    fn bytes(&mut self, bytes: &[u8]) -> Printed;

    /// Without leading zeros.
    fn number(&mut self, number: u64) -> Printed;

    #[inline]
    fn array<const N: usize>(&mut self, bytes: [u8; N]) -> Printed {
        self.bytes(&bytes)
    }

    #[inline]
    fn two_digits(&mut self, number: u8) -> Printed {
        self.array([b'0' + number / 10, b'0' + number % 10])
    }
}

/// Adds the eight digits of a number below 10^8 to a template. Where that has no `0`, the number's digit must be zero.
#[inline]
pub(super) fn fill(template: &[u8; 8], number: u32) -> [u8; 8] {
    (u64::from_le_bytes(*template) + eight_digits(number.into())).to_le_bytes()
}

impl Out for Writer<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bytes(&mut self, bytes: &[u8]) -> Printed {
        self.put_bytes(bytes)
    }

    #[inline]
    fn number(&mut self, number: u64) -> Printed {
        EncodeValue::<Text>::encode_value(&number, self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn array<const N: usize>(&mut self, bytes: [u8; N]) -> Printed {
        self.put_array(bytes)
    }
}

/// Only counts. Nothing reads the digits, so the compiler leaves out the work of making them.
pub(super) struct Count(pub(super) usize);

impl Out for Count {
    #[inline]
    fn bytes(&mut self, bytes: &[u8]) -> Printed {
        self.0 += bytes.len();
        Ok(())
    }

    #[inline]
    fn number(&mut self, number: u64) -> Printed {
        self.0 += EncodeValue::<Text>::value_len(&number)?;
        Ok(())
    }
}

impl Out for String {
    fn bytes(&mut self, bytes: &[u8]) -> Printed {
        self.extend(bytes.iter().copied().map(char::from));
        Ok(())
    }

    fn number(&mut self, number: u64) -> Printed {
        self.push_str(&number.to_string());
        Ok(())
    }
}

pub(super) fn display(f: &mut fmt::Formatter<'_>, print: &dyn Fn(&mut String) -> Printed) -> fmt::Result {
    let mut text = String::new();
    print(&mut text).map_err(|_| fmt::Error)?;
    // `pad` would cut the text off at a precision.
    if f.precision().is_some() { f.write_str(&text) } else { f.pad(&text) }
}

/// Implements `EncodeValue<Text>`, `Display` and `Debug` with the type's `print`. `check` names a method that may
/// refuse to encode.
macro_rules! printed {
    ($type:ident $(, len = $len:literal)? $(, check = $check:ident)?) => {
        impl $crate::EncodeValue<$crate::Text> for $type {
            const ONE_PASS: bool = true;
            $(const VALUE_LEN: Option<usize> = Some($len);)?

            #[inline]
            fn value_len(&self) -> Result<usize, protoenc::EncodeError> {
                $(self.$check()?;)?
                let mut count = $crate::value::sql::print::Count(0);
                self.print(&mut count).map(|()| count.0)
            }

            #[inline]
            fn encode_value(&self, writer: &mut protoenc::Writer<'_>) -> Result<(), protoenc::EncodeError> {
                $(self.$check()?;)?
                self.print(writer)
            }
        }

        /// As in text format.
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                $crate::value::sql::print::display(f, &|text| self.print(text))
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, concat!(stringify!($type), "({})"), self)
            }
        }
    };
}

pub(super) use printed;

#[cold]
pub(super) fn infinity(negative: bool, out: &mut impl Out) -> Printed {
    out.bytes(if negative { b"-infinity" } else { b"infinity" })
}
