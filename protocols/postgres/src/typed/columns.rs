//! What the types of a row's fields say about its description.

use std::any::type_name;
use std::borrow::Borrow;

use protoenc::{DecodeError, EncodeError};

use super::{MISCOUNTED_FORMATS, RowReader, covers, format_at};
use crate::{FieldDescription, Format, RowDescription, Type, Typed};

/// A row whose fields are all [`Typed`]: a tuple of up to 12, or a struct with [`row!`](crate::row!), which has an
/// example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say what its columns are",
    note = "use a tuple, or a struct with `row!(impl Columns for ...)`"
)]
pub trait Columns: Sized {
    /// The format of every field, if the type has only one.
    #[doc(hidden)]
    const FORMAT: Option<Format> = None;

    #[doc(hidden)]
    fn fields() -> Vec<Field>;

    /// What a server sends before such rows. The columns have the fields' names; those of a tuple are all `?column?`.
    ///
    /// `formats` are as in a Bind: none for all text, one for all columns, or one for each.
    ///
    /// # Errors
    ///
    /// If there is another number of formats, or one that the row is not written in.
    fn description(formats: &[Format]) -> Result<RowDescription<Vec<FieldDescription<'static>>>, EncodeError> {
        describe(&Self::fields(), Self::FORMAT, formats).map(RowDescription::new)
    }

    /// Checks that the rows which follow `description` can be read as this type: that they have as many columns, each
    /// in the right format and of a type that its field [accepts](Typed::accepts). Names are not compared.
    ///
    /// The description of a prepared statement has no formats yet. For that, use [`RowReader::with_formats`] and
    /// [`RowReader::check`].
    ///
    /// # Errors
    ///
    /// If the number of columns differs, or for the first that does not suit its field.
    fn check<'d, F>(description: &RowDescription<F>) -> Result<(), DecodeError>
    where
        F: IntoIterator<Item: Borrow<FieldDescription<'d>>> + Clone,
    {
        RowReader::new(description).check::<Self>()
    }

    /// The OIDs of the fields' types, for a [`Parse`](crate::Parse) or a
    /// [`ParameterDescription`](crate::ParameterDescription).
    fn type_oids() -> Vec<u32> {
        Self::fields().iter().map(|field| field.data_type.oid).collect()
    }
}

/// What is known of one field.
pub struct Field {
    pub(super) name: &'static str,
    pub(super) data_type: Type,
    pub(super) rust_type: &'static str,
    pub(super) accepts: fn(Type, Format) -> bool,
}

impl Field {
    /// Takes the type from a function that picks the field, since a macro cannot name it.
    pub fn new<R, T: Typed>(name: &'static str, _: fn(&R) -> &T) -> Self {
        let name = name.strip_prefix("r#").unwrap_or(name);
        Self { name, data_type: T::TYPE, rust_type: type_name::<T>(), accepts: T::accepts }
    }
}

/// A derived struct is written in the order of its `sites`, whatever order `row!` was given.
pub fn in_layout_order(mut fields: Vec<Field>, sites: Option<&&str>) -> Vec<Field> {
    let names = sites.into_iter().flat_map(|sites| sites.split(' ')).filter_map(|site| site.split_once('.'));
    fields.sort_by_cached_key(|field| names.clone().position(|(_, name)| name.trim_start_matches("r#") == field.name));
    fields
}

fn describe(
    fields: &[Field],
    only: Option<Format>,
    formats: &[Format],
) -> Result<Vec<FieldDescription<'static>>, EncodeError> {
    if !covers(formats, fields.len()) {
        return Err(EncodeError::custom(MISCOUNTED_FORMATS));
    }
    let describe = |(index, Field { name, data_type, .. }): (usize, &Field)| {
        let format = format_at(formats, index);
        if format.is_among(only) {
            return Ok(FieldDescription { format, ..FieldDescription::new(name, *data_type) });
        }
        Err(EncodeError::custom_owned(format_args!("the field `{name}` is not written in {}", format.label())))
    };
    fields.iter().enumerate().map(describe).collect()
}
