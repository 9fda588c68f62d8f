//! `impl_wire!`.

/// Makes a field type of your own collection, map or string, which then takes all the attributes of a list or of text.
///
/// | Call | The type implements | To be decoded, also |
/// |---|---|---|
/// | `impl_wire!(collection for Type)` | [`CollectionEncode`](crate::CollectionEncode) | [`CollectionDecode`](crate::CollectionDecode) |
/// | `impl_wire!(map for Type)` | [`MapEncode`](crate::MapEncode) | [`CollectionDecode`](crate::CollectionDecode), of pairs |
/// | `impl_wire!(text for Type)` | [`TextEncode`](crate::TextEncode) | [`TextDecode`](crate::TextDecode) |
///
/// Generic parameters go first, in square brackets.
///
/// ```
/// use std::borrow::Borrow;
///
/// use protoenc::{CollectionDecode, CollectionEncode, DecodeError, TextDecode, TextEncode, WireDecode, WireEncode};
///
/// struct Stack<T>(Vec<T>);
///
/// impl<T> CollectionEncode for Stack<T> {
///     type Item = T;
///
///     fn items(&self) -> impl Iterator<Item = impl Borrow<T>> {
///         self.0.iter()
///     }
/// }
///
/// impl<T> CollectionDecode for Stack<T> {
///     type Item = T;
///
///     fn for_items(expected: usize) -> Self {
///         Self(Vec::with_capacity(expected))
///     }
///
///     fn add_item(&mut self, item: T) -> Result<(), DecodeError> {
///         self.0.push(item);
///         Ok(())
///     }
/// }
///
/// protoenc::impl_wire!([T] collection for Stack<T>);
///
/// struct Word<'a>(&'a str);
///
/// impl TextEncode for Word<'_> {
///     fn wire_text(&self) -> &str {
///         self.0
///     }
/// }
///
/// impl<'de: 'a, 'a> TextDecode<'de> for Word<'a> {
///     fn from_wire_text(text: &'de str) -> Result<Self, DecodeError> {
///         if text.contains(' ') { Err(DecodeError::custom("a word has no spaces")) } else { Ok(Self(text)) }
///     }
/// }
///
/// protoenc::impl_wire!(['a] text for Word<'a>);
///
/// #[derive(WireEncode, WireDecode)]
/// struct Words<'a>(#[wire(count = u8, each(cstr))] Stack<Word<'a>>);
///
/// assert_eq!(Words::decode_exact(b"\x02a\0bc\0")?.encode_to_vec()?, b"\x02a\0bc\0");
/// assert!(Words::decode_exact(b"\x01a c\0").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[macro_export]
macro_rules! impl_wire {
    ($([$($generics:tt)+])? collection for $type:ty) => {
        $crate::__impl_wire!(collection [$($($generics)+)?] $type);
    };
    ($([$($generics:tt)+])? map for $type:ty) => {
        $crate::__impl_wire!(map [$($($generics)+)?] $type);
    };
    ($([$($generics:tt)+])? text for $type:ty) => {
        $crate::__impl_wire!(text [$($($generics)+)?] $type);
    };
}

/// The parts of `impl_wire!`. A macro's generic parameters are not hygienic, so ours start with underscores. They come
/// after the user's, whose lifetimes have to be first.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_wire {
    (collection [$($($g:tt)+)?] $type:ty) => {
        $crate::__impl_wire!(list [$($($g)+)?] $type, $crate::CollectionEncode::item_count);

        impl<$($($g)+,)? __E: $crate::__private::Elements, __C: $crate::__private::Copy>
            $crate::__private::EncodeItems<__E, __C> for $type
        where
            <Self as $crate::CollectionEncode>::Item: $crate::__private::Encode<__E::Codec, __C>,
        {
            const WIDTH: $crate::__private::Option<$crate::__private::usize> =
                <[<Self as $crate::CollectionEncode>::Item] as $crate::__private::EncodeItems<__E, __C>>::WIDTH;
            const ELEMENT: $crate::__private::Flow = <<Self as $crate::CollectionEncode>::Item as $crate::__private::Encode<__E::Codec, __C>>::FLOW;

            $crate::__impl_wire!(write_items |list, each, ctx, end, out| {
                $crate::__collection::write_collection(list, (each, ctx), end, out)
            });

            #[inline]
            fn items_as_bytes(&self) -> $crate::__private::Option<&[$crate::__private::u8]> {
                $crate::__private::EncodeItems::<__E, __C>::items_as_bytes($crate::CollectionEncode::contiguous_items(self)?)
            }
        }

        $crate::__impl_wire!(fill [$($($g)+)?] $type);
    };
    (map [$($($g:tt)+)?] $type:ty) => {
        $crate::__impl_wire!(list [$($($g)+)?] $type, $crate::MapEncode::entry_count);

        impl<$($($g)+,)? __E: $crate::__private::Elements, __C: $crate::__private::Copy>
            $crate::__private::EncodeItems<__E, __C> for $type
        where
            for<'__m> $crate::__private::Pair<'__m, <Self as $crate::MapEncode>::Key, <Self as $crate::MapEncode>::Value>:
                $crate::__private::Encode<__E::Codec, __C>,
        {
            const WIDTH: $crate::__private::Option<$crate::__private::usize> = $crate::__private::None;
            const ELEMENT: $crate::__private::Flow = $crate::__collection::entry_flow::<Self, __E::Codec, __C>();

            $crate::__impl_wire!(write_items |map, each, ctx, end, out| {
                $crate::__collection::write_map(map, (each, ctx), end, out)
            });
        }

        $crate::__impl_wire!(fill [$($($g)+)?] $type);
    };
    (text [$($($g:tt)+)?] $type:ty) => {
        $crate::__impl_wire!(list [$($($g)+)?] $type, |text| $crate::TextEncode::wire_text(text).len());

        #[diagnostic::do_not_recommend]
        impl<$($($g)+)?> $crate::__collection::AsText for $type {
            #[inline]
            fn as_text(&self) -> &[$crate::__private::u8] {
                $crate::TextEncode::wire_text(self).as_bytes()
            }
        }

        impl<$($($g)+,)? __E, __C> $crate::__private::EncodeItems<__E, __C> for $type
        where
            [$crate::__private::u8]: $crate::__private::EncodeItems<__E, __C>,
        {
            const WIDTH: $crate::__private::Option<$crate::__private::usize> =
                <[$crate::__private::u8] as $crate::__private::EncodeItems<__E, __C>>::WIDTH;
            const ELEMENT: $crate::__private::Flow = <[$crate::__private::u8] as $crate::__private::EncodeItems<__E, __C>>::ELEMENT;

            $crate::__impl_wire!(write_items |text, each, ctx, end, out| {
                $crate::__private::EncodeItems::write_items($crate::__collection::AsText::as_text(text), each, ctx, end, out)
            });

            #[inline]
            fn items_as_bytes(&self) -> $crate::__private::Option<&[$crate::__private::u8]> {
                $crate::__private::EncodeItems::<__E, __C>::items_as_bytes($crate::__collection::AsText::as_text(self))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<'__de, $($($g)+)?> $crate::__collection::FromText<'__de> for $type
        where
            Self: $crate::TextDecode<'__de>,
        {
            const CAPACITY: $crate::__private::usize = <Self as $crate::TextDecode<'__de>>::MAX_BYTES;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_text(
                text: $crate::__collection::Text<'__de>,
                input: &$crate::__private::Input<'__de, impl $crate::__private::Mode>,
            ) -> $crate::__private::Outcome<Self> {
                $crate::__collection::from_text(text, input)
            }
        }

        impl<'__de, $($($g)+,)? __E: $crate::__collection::PlainBytes, __C> $crate::__private::DecodeItems<'__de, __E, __C>
            for $type
        where
            Self: $crate::TextDecode<'__de>,
        {
            type Reads = $crate::__private::Eagerly;
            const WIDTH: $crate::__private::Option<$crate::__private::usize> = $crate::__private::Some(1);
            const CAPACITY: $crate::__private::usize = <Self as $crate::TextDecode<'__de>>::MAX_BYTES;
            const MAX_LEN: $crate::__private::usize = <Self as $crate::TextDecode<'__de>>::MAX_BYTES;

            $crate::__impl_wire!(read_items |_each, _ctx, end, input| $crate::__collection::read_text(end, input));
        }
    };
    // The count, and the plain layout: the elements in their own plain layouts, to the end of a length.
    (list [$($($g:tt)+)?] $type:ty, $count:expr) => {
        impl<$($($g)+)?> $crate::__private::Count for $type {
            #[inline]
            fn count(&self) -> $crate::__private::usize {
                let count: fn(&Self) -> $crate::__private::usize = $count;
                count(self)
            }
        }

        impl<$($($g)+,)? __O: $crate::__private::Copy, __F: $crate::__private::HasEnd, __C>
            $crate::__private::Encode<$crate::__private::Plain<__O, __F>, __C> for $type
        where
            Self: $crate::__private::EncodeItems<$crate::__collection::EachPlain<__O>, __C>,
        {
            const SHAPE: $crate::__private::Shape = $crate::__private::Shape::UNKNOWN;
            const FLOW: $crate::__private::Flow =
                <Self as $crate::__private::EncodeItems<$crate::__collection::EachPlain<__O>, __C>>::ELEMENT.open_list();

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write(
                &self,
                plain: $crate::__private::Plain<__O, __F>,
                ctx: __C,
                out: &mut $crate::__private::Output<'_, impl $crate::__private::Pass>,
            ) -> $crate::__private::Outcome {
                $crate::__private::Encode::write(self, $crate::__collection::plain_items(plain.0), ctx, out)
            }

            #[inline]
            fn as_bytes(&self, _: $crate::__private::Plain<__O, __F>) -> $crate::__private::Option<&[$crate::__private::u8]> {
                $crate::__private::EncodeItems::<$crate::__collection::EachPlain<__O>, __C>::items_as_bytes(self)
            }
        }

        impl<'__de, $($($g)+,)? __O: $crate::__private::Copy, __F: $crate::__private::HasEnd, __C>
            $crate::__private::Decode<'__de, $crate::__private::Plain<__O, __F>, __C> for $type
        where
            Self: $crate::__private::DecodeItems<'__de, $crate::__collection::EachPlain<__O>, __C>,
        {
            const SHAPE: $crate::__private::Shape = $crate::__private::Shape::UNKNOWN;
            const FLOW: $crate::__private::Flow =
                <Self as $crate::__private::DecodeItems<'__de, $crate::__collection::EachPlain<__O>, __C>>::ELEMENT.open_list();
            const MAX_LEN: $crate::__private::usize =
                <Self as $crate::__private::DecodeItems<'__de, $crate::__collection::EachPlain<__O>, __C>>::MAX_LEN;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(
                plain: $crate::__private::Plain<__O, __F>,
                ctx: __C,
                input: &mut $crate::__private::Input<'__de, impl $crate::__private::Mode>,
            ) -> $crate::__private::Outcome<Self> {
                $crate::__private::Decode::read($crate::__collection::plain_items(plain.0), ctx, input)
            }
        }
    };
    (fill [$($($g:tt)+)?] $type:ty) => {
        impl<'__de, $($($g)+,)? __T, __E: $crate::__private::Elements, __C: $crate::__private::Copy>
            $crate::__private::DecodeItems<'__de, __E, __C> for $type
        where
            // Without the `for`, a type that cannot be decoded would be an error here instead of where it is decoded.
            for<'__any> Self: $crate::CollectionDecode<Item = __T>,
            __T: $crate::__private::Decode<'__de, __E::Codec, __C>,
        {
            type Reads = $crate::__private::Eagerly;
            const WIDTH: $crate::__private::Option<$crate::__private::usize> =
                $crate::__collection::decoded_width::<__T, __E, __C>();
            const ELEMENT: $crate::__private::Flow = __T::FLOW;
            const CAPACITY: $crate::__private::usize = <Self as $crate::CollectionDecode>::MAX_ITEMS;
            const MAX_LEN: $crate::__private::usize =
                $crate::__collection::max_len(<Self as $crate::CollectionDecode>::MAX_ITEMS, __T::SHAPE);

            $crate::__impl_wire!(read_items |each, ctx, end, input| {
                $crate::__collection::read_collection((each, ctx), end, input)
            });
        }
    };
    (write_items |$list:ident, $each:ident, $ctx:ident, $end:ident, $out:ident| $body:block) => {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write_items(
            &self,
            $each: __E,
            $ctx: __C,
            $end: &mut impl $crate::__collection::WriteEnd,
            $out: &mut $crate::__private::Output<'_, impl $crate::__private::Pass>,
        ) -> $crate::__private::Outcome<$crate::__private::usize> {
            let $list = self;
            $body
        }
    };
    (read_items |$each:ident, $ctx:ident, $end:ident, $input:ident| $body:expr) => {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_items(
            $each: __E,
            $ctx: __C,
            $end: impl $crate::__collection::ReadEnd,
            $input: &mut $crate::__private::Input<'__de, impl $crate::__private::Mode>,
        ) -> $crate::__private::Outcome<Self> {
            $body
        }
    };
}
