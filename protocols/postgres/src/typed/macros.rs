//! The row traits for structs and tuples.

use protoenc::{DecodeError, EncodeError};

use super::__private::{Cells, DecodeCell, EncodeCell, Field, Visit};
use super::{Columns, FromRow, Row};
use crate::Typed;

/// Implements any of [`Row`], [`FromRow`] and [`Columns`] for a struct, given all its fields in column order.
///
/// The same struct then serves both formats, as a row and as parameters.
///
/// ```
/// use protoenc::{WireDecode, WireEncode};
/// use protoenc_postgres::{Columns, DataRow, Format, MixedRow, RowReader, Values, row};
///
/// #[derive(Debug, PartialEq)]
/// struct Item<'a> {
///     id: i64,
///     name: &'a str,
///     sizes: Vec<i32>,
/// }
/// row!(impl Row + FromRow + Columns for Item<'a> { id, name, sizes });
///
/// let item = Item { id: 7, name: "pen", sizes: vec![1, 2] };
/// let formats = [Format::BINARY, Format::TEXT, Format::TEXT];
/// let description = Item::description(&formats)?;
/// let bytes = MixedRow::new(&formats, &item).encode_to_vec()?;
///
/// let row = DataRow::<Values>::decode_exact(&bytes)?;
/// assert_eq!(RowReader::new(&description).read::<Item>(row.values)?, item);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A struct that derives its own layout, as in the example of [`Text`](crate::Text), needs only [`Columns`]. List its
/// count first; the other fields take their order from the layout. `as Text` or `as Binary` names its codec; leave that
/// out for [`ByFormat`](crate::ByFormat).
///
/// ```
/// use protoenc::{Computed, WireDecode};
/// use protoenc_postgres::{Binary, Columns, FieldDescription, Format, RowDescription, Type, row};
///
/// #[derive(WireDecode)]
/// #[wire(big, magic = b"D", len = i32, includes_self, each(with = Binary))]
/// struct Sale {
///     #[wire(count_of = id.., repr = u16)]
///     columns: Computed,
///     id: i64,
///     price: f64,
/// }
/// row!(impl Columns for Sale as Binary { columns: Computed, id, price });
///
/// let column = |name, data_type| FieldDescription { format: Format::BINARY, ..FieldDescription::new(name, data_type) };
/// let (id, price) = (column("id", Type::INT8), column("price", Type::FLOAT8));
/// Sale::check(&RowDescription::new([id, price]))?;
/// assert_eq!(
///     Sale::check(&RowDescription::new([price, id])).unwrap_err().to_string(),
///     "column 1 (`price`): `float8` in binary format cannot be read as `i64`"
/// );
/// # Ok::<(), protoenc::DecodeError>(())
/// ```
#[macro_export]
macro_rules! row {
    (impl $first:ident + $second:ident $(+ $others:ident)* for $name:ident $(<$lifetime:lifetime>)? { $($fields:tt)+ }) => {
        $crate::row!(impl $first for $name $(<$lifetime>)? { $($fields)+ });
        $crate::row!(impl $second $(+ $others)* for $name $(<$lifetime>)? { $($fields)+ });
    };
    (impl Row for $name:ident $(<$lifetime:lifetime>)? { $($field:ident),+ $(,)? }) => {
        impl $(<$lifetime>)? $crate::Row for $name $(<$lifetime>)? {
            const ONE_PASS: bool = $($crate::__private::is_one_pass(|row: &Self| &row.$field))&&+;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn visit(
                &self,
                visitor: &mut impl $crate::__private::Visit,
            ) -> ::core::result::Result<(), $crate::__private::EncodeError> {
                let Self { $($field),+ } = self;
                $($crate::__private::Visit::cell(visitor, $field).map_err(|error| {
                    error.in_field(&::core::concat!(::core::stringify!($name), ".", ::core::stringify!($field)))
                })?;)+
                ::core::result::Result::Ok(())
            }
        }
    };
    (impl FromRow for $name:ident $(<$lifetime:lifetime>)? { $($field:ident),+ $(,)? }) => {
        impl<'row $(: $lifetime, $lifetime)?> $crate::FromRow<'row> for $name $(<$lifetime>)? {
            #[inline]
            fn from_cells(
                cells: &mut $crate::__private::Cells<'row, '_>,
            ) -> ::core::result::Result<Self, $crate::__private::DecodeError> {
                cells.expect([$(::core::stringify!($field)),+].len())?;
                ::core::result::Result::Ok(Self { $($field: cells.take()?),+ })
            }
        }
    };
    (impl Columns for $name:ident $(<$lifetime:lifetime>)? $(as $codec:ident)? {
        $count:ident: Computed, $($field:ident),+ $(,)?
    }) => {
        $crate::row!(@columns $name [$($lifetime)?] [$($codec)?] [$count] $($field)+);
    };
    (impl Columns for $name:ident $(<$lifetime:lifetime>)? $(as $codec:ident)? { $($field:ident),+ $(,)? }) => {
        $crate::row!(@columns $name [$($lifetime)?] [$($codec)?] [] $($field)+);
    };
    (@columns $name:ident [$($lifetime:lifetime)?] [$($codec:ident)?] [$($count:ident)?] $($field:ident)+) => {
        impl $(<$lifetime>)? $crate::Columns for $name $(<$lifetime>)? {
            $(const FORMAT: ::core::option::Option<$crate::Format> =
                ::core::option::Option::Some($crate::row!(@format $codec));)?

            fn fields() -> ::std::vec::Vec<$crate::__private::Field> {
                // This pattern stops compiling if a field is left out.
                let _ = |Self { $($count: $crate::__private::Computed,)? $($field: _),+ }: &Self| ();
                let fields =
                    ::std::vec![$($crate::__private::Field::new(::core::stringify!($field), |row: &Self| &row.$field)),+];
                $crate::row!(@order fields $($codec)? $($count)?)
            }
        }
    };
    (@order $fields:ident) => { $fields };
    (@order $fields:ident $($is_derived:ident)+) => {{
        use $crate::__private::sites::{OfDecoder as _, OfEncoder as _, OfNeither as _, Sites};
        $crate::__private::in_layout_order($fields, (&&&Sites::<Self>(::core::marker::PhantomData)).sites())
    }};
    (@format Text) => { $crate::Format::TEXT };
    (@format Binary) => { $crate::Format::BINARY };
}

macro_rules! tuples {
    ([$($type:ident $index:tt)*] $($next:ident $next_index:tt $($rest:tt)*)?) => {
        impl<$($type: EncodeCell),*> Row for ($($type,)*) {
            const ONE_PASS: bool = true $(&& $type::ONE_PASS)*;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn visit(&self, _visitor: &mut impl Visit) -> Result<(), EncodeError> {
                $(_visitor.cell(&self.$index).map_err(|error| error.at_index($index))?;)*
                Ok(())
            }
        }

        impl<'a, $($type: DecodeCell<'a>),*> FromRow<'a> for ($($type,)*) {
            #[inline]
            fn from_cells(cells: &mut Cells<'a, '_>) -> Result<Self, DecodeError> {
                cells.expect(<[usize]>::len(&[$($index),*]))?;
                Ok(($(cells.take::<$type>()?,)*))
            }
        }

        impl<$($type: Typed),*> Columns for ($($type,)*) {
            fn fields() -> Vec<Field> {
                vec![$(Field::new("?column?", |row: &Self| &row.$index)),*]
            }
        }

        tuples!(@longer [$($type $index)*] $($next $next_index $($rest)*)?);
    };
    (@longer [$($done:tt)*]) => {};
    (@longer [$($done:tt)*] $next:ident $index:tt $($rest:tt)*) => {
        tuples!([$($done)* $next $index] $($rest)*);
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
