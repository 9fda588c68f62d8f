//! The error for a generic type whose arguments do not suit its fields.
//!
//! The compiler would list the unmet bounds, which are in terms of codecs. So the users' traits have one bound instead,
//! which carries advice. For a method call the compiler quotes the first unmet bound, if that is on `Self`. Elsewhere it
//! quotes the last, if that is on another type. So there are two.

/// As a supertrait, it lets a bound on `()` imply one on `T`.
pub trait Same<T: ?Sized> {
    type Is: ?Sized;
}

impl<T: ?Sized> Same<T> for () {
    type Is = T;
}

/// Declares those two traits for one direction. Generated code uses it only for a type with advice of its own, since
/// `#[diagnostic]` cannot be named under `no_implicit_prelude`.
#[doc(hidden)]
#[macro_export]
macro_rules! __advice {
    ($Suits:ident, $Arguments:ident, $Anywhere:ident[$($de:lifetime)?] $(, $note:tt)*) => {
        $crate::__advice!(
            @ $Suits, $Arguments, $Anywhere[$($de)?] $(, $note)*,
            "for a collection that protoenc does not know, implement `CollectionEncode` and `CollectionDecode` and call `impl_wire!`"
        );
    };
    (@ $Suits:ident, $Arguments:ident, $Anywhere:ident[$($de:lifetime)?] $(, $note:tt)*) => {
        use $crate::__private::$Anywhere;

        #[doc(hidden)]
        #[diagnostic::on_unimplemented(message = "the arguments of `{Self}` do not suit its fields" $(, note = $note)*)]
        pub trait $Suits<$($de,)? C>: $Anywhere<$($de,)? C> {}

        impl<$($de,)? T: ?Sized, C> $Suits<$($de,)? C> for T where (): $Arguments<$($de,)? T, C> {}

        #[doc(hidden)]
        #[diagnostic::on_unimplemented(message = "the arguments of `{T}` do not suit its fields" $(, note = $note)*)]
        pub trait $Arguments<$($de,)? T: ?Sized, C>:
            $crate::__private::Same<T, Is = T> + $crate::__private::Same<T, Is: $Anywhere<$($de,)? C>>
        {
        }

        #[diagnostic::do_not_recommend]
        impl<$($de,)? T: $Anywhere<$($de,)? C> + ?Sized, C> $Arguments<$($de,)? T, C> for () {}
    };
}

macro_rules! in_general {
    ($($names:tt)*) => {
        __advice!(
            $($names)*,
            "numbers of more than one byte need a byte order: add `#[wire(big)]` or `#[wire(little)]` to the generic type",
            "any other value needs a layout, an end and its context; under `with = Codec`, the codec's `FieldEncode` and `FieldDecode` for it"
        );
    };
}

in_general!(HasEncodableFields, EncodableArguments, EncodeAnywhere[]);
in_general!(HasDecodableFields, DecodableArguments, DecodeAnywhere['de]);
