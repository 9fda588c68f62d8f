//! Byte orders.

/// A byte order chosen at run time: what the expression in `endian = expr` returns.
///
/// ```
/// use protoenc::{Endian, WireEncode};
///
/// #[derive(WireEncode)]
/// #[wire(ctx = Endian, endian = ctx)]
/// struct Word(u16);
///
/// assert_eq!(Word(1).encode_to_vec_with(Endian::Big)?, [0, 1]);
/// assert_eq!(Word(1).encode_to_vec_with(Endian::Little)?, [1, 0]);
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Endian {
    /// The most significant byte comes first.
    Big,
    /// The least significant byte comes first.
    Little,
}

impl Endian {
    /// The order of the machine that the program runs on.
    pub const NATIVE: Self = if cfg!(target_endian = "big") { Self::Big } else { Self::Little };
}

/// What a type says about the order of its bytes, which may be nothing.
pub trait Order: Copy {
    /// In a `bits` type, where bytes start anywhere: the direction in which their bits flow.
    const LSB_FIRST: Option<bool> = None;
}

impl Order for Big {}
impl Order for Little {}
impl Order for Endian {}
impl Order for NoOrder {}

/// The byte order `O` in a `bits` type.
#[derive(Clone, Copy, Default)]
pub struct Flowing<O, const LSB_FIRST: bool>(pub O);

impl<O: Copy, const LSB_FIRST: bool> Order for Flowing<O, LSB_FIRST> {
    const LSB_FIRST: Option<bool> = Some(LSB_FIRST);
}

#[diagnostic::do_not_recommend]
impl<O: ByteOrder, const LSB_FIRST: bool> ByteOrder for Flowing<O, LSB_FIRST> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_big(self) -> bool {
        self.0.is_big()
    }
}

#[diagnostic::on_unimplemented(
    message = "a number of more than one byte needs a byte order",
    label = "no byte order",
    note = "add `#[wire(big)]` or `#[wire(little)]` to the type or to this field"
)]
pub trait ByteOrder: Order {
    fn is_big(self) -> bool;
}

/// `big`.
#[derive(Clone, Copy, Default)]
pub struct Big;

/// `little`.
#[derive(Clone, Copy, Default)]
pub struct Little;

/// The order of a type that states none. Only single bytes and nested types can do without.
#[derive(Clone, Copy, Default)]
pub struct NoOrder;

/// `native`.
#[cfg(target_endian = "big")]
pub type Native = Big;
/// `native`.
#[cfg(target_endian = "little")]
pub type Native = Little;

#[diagnostic::do_not_recommend]
impl ByteOrder for Big {
    #[inline]
    fn is_big(self) -> bool {
        true
    }
}

#[diagnostic::do_not_recommend]
impl ByteOrder for Little {
    #[inline]
    fn is_big(self) -> bool {
        false
    }
}

#[diagnostic::do_not_recommend]
impl ByteOrder for Endian {
    #[inline]
    fn is_big(self) -> bool {
        self == Self::Big
    }
}
