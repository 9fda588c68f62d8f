//! The feature `uuid`.

use super::values;
use crate::Uuid;

impl From<uuid::Uuid> for Uuid {
    #[inline]
    fn from(id: uuid::Uuid) -> Self {
        Self(id.into_bytes())
    }
}

impl From<Uuid> for uuid::Uuid {
    #[inline]
    fn from(id: Uuid) -> Self {
        Self::from_bytes(id.0)
    }
}

values! {
    uuid::Uuid => Uuid;
}
