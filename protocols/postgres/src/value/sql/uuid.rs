//! `uuid`.

use super::fixed_binary;
use super::print::{Out, Printed, printed};
use crate::value::bytea::hex;

/// A `uuid`: its bytes, in the order in which they are printed.
///
/// ```
/// use protoenc_postgres::Uuid;
///
/// let id: Uuid = "{A0EEBC999C0B4EF8BB6D6BB9BD380A11}".parse()?;
/// assert_eq!(id.0[0], 0xa0);
/// assert_eq!(id.to_string(), "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
/// # Ok::<(), protoenc_postgres::ValueError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Uuid(pub [u8; 16]);

impl Uuid {
    #[inline]
    fn print(&self, out: &mut impl Out) -> Printed {
        let digits = self.0.map(hex);
        let mut text = [b'-'; 36];
        for (hyphens, (start, end)) in [(0, 8), (8, 12), (12, 16), (16, 20), (20, 32)].into_iter().enumerate() {
            text[start + hyphens..end + hyphens].copy_from_slice(&digits.as_flattened()[start..end]);
        }
        out.array(text)
    }
}

printed!(Uuid, len = 36);
fixed_binary!(Uuid, "uuid", 16, |uuid| uuid.0, |bytes| Some(Uuid(bytes)));
