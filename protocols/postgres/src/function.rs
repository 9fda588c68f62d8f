//! Calling a function by its OID, as libpq does for large objects.

use protoenc::{List, WireDecode, WireEncode};

use crate::{Format, Values};

/// The client calls a function. `V` is any list of optional byte strings, as in a [`DataRow`](crate::DataRow).
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"F", len = i32, includes_self)]
pub struct FunctionCall<'a, V = Values<'a>> {
    /// The function.
    pub function_oid: u32,
    /// The arguments' formats; see [`Format::expand`].
    #[wire(count = u16)]
    pub argument_formats: List<'a, Format>,
    /// The arguments, with `None` for NULL.
    #[wire(count = u16, each(len = i32, null = -1))]
    pub arguments: V,
    /// The format wanted for the result.
    pub result_format: Format,
}

/// The server returns a function's result.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"V", len = i32, includes_self)]
pub struct FunctionCallResponse<'a> {
    /// The result, with `None` for NULL.
    #[wire(len = i32, null = -1)]
    pub result: Option<&'a [u8]>,
}
