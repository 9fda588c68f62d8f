//! The shape of an array, and the server's limits on it.

pub(super) const MAX_DIMENSIONS: usize = 6;
/// As many 8-byte values as fit the server's largest allocation.
const MAX_ELEMENTS: usize = (1 << 27) - 1;

pub(super) const TOO_MANY_DIMENSIONS: &str = "the array has more than 6 dimensions";
pub(super) const TOO_MANY_ELEMENTS: &str = "the array has more than 134,217,727 elements";
pub(super) const MISCOUNTED: &str = "the array does not have as many elements as its dimensions say";

/// One of an array's dimensions, of which there are at most six.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dimension {
    /// How many subscripts it has.
    pub len: usize,
    /// The first of them.
    pub lower_bound: i32,
}

impl Dimension {
    /// A dimension whose subscripts start at 1, as is usual.
    #[inline]
    pub const fn new(len: usize) -> Self {
        Self { len, lower_bound: 1 }
    }
}

/// How many elements an array of this shape has, or why the server would refuse it.
pub(super) fn count(dimensions: &[Dimension]) -> Result<usize, &'static str> {
    if dimensions.len() > MAX_DIMENSIONS {
        return Err(TOO_MANY_DIMENSIONS);
    }
    let mut count = i32::from(!dimensions.is_empty());
    for dimension in dimensions {
        let len = i32::try_from(dimension.len).map_err(|_| TOO_MANY_ELEMENTS)?;
        count = count.checked_mul(len).ok_or(TOO_MANY_ELEMENTS)?;
        dimension.lower_bound.checked_add(len).ok_or("a subscript of the array is above 2,147,483,646")?;
    }
    usize::try_from(count).ok().filter(|count| *count <= MAX_ELEMENTS).ok_or(TOO_MANY_ELEMENTS)
}
