//! Where a field's type may not suit its attributes, and what to say if the compiler agrees.
//!
//! This follows the codec and the type's spelling inwards together. The spelling never decides that there is an
//! error. It picks the message and the token to point at, and skips the check for a type that obviously suits.

use syn::{Type, parse_quote};

use super::Lowering;
use crate::model::{Body, Codec, IntKind, Order, PartKind, Place, Suspicion, Takes};
use crate::tokens::is_generic;
use crate::{printing, spelling};

const NOT_TEXT: &str = "`cstr` and `nul_padded` take text or bytes, such as `&str`, `String` or `Vec<u8>`: for a list \
                        of them, move the attribute into `each(...)`; for a string type of your own, implement \
                        `TextEncode` and `TextDecode` and call `impl_wire!`";
const NOT_A_LIST: &str = "`count`, `count_is`, `count_of`, `until`, `last` and `each` take a collection whose elements \
                          suit the attributes in `each(...)`: for a collection that protoenc does not know, turn on its \
                          feature, or implement `CollectionEncode` and `CollectionDecode` and call `impl_wire!`; to give \
                          another value a prefix, use `len`";
const NOT_A_MAP: &str =
    "`each_key` and `each_value` take a map or a list of pairs, whose keys and values suit the attributes in them";
const NOT_AN_OPTION: &str = "`null`, `flag`, `some_if` and `trailing` take an `Option` of a value that suits the \
                             other attributes: for a list of them, use `each(...)`; to leave out another type, use `when`";
const NOT_AN_INTEGER: &str = "`repr` and `decimal` take an integer, a `bool`, or a derived type that is a newtype of \
                              one or an enum without fields: for a list of them, move the attribute into `each(...)`";
const NOT_TAGGED: &str =
    "a field that `tag_of` names must be a derived enum with tags, and get the context that it needs";
const ENDLESS_LIST: &str = "text, bytes and lists must say how they end: add `len = INT`, `count = INT`, \
                            `len_is = expr`, `count_is = expr`, `cstr`, `until = b\"..\"`, `nul_padded = N` or `rest`";
const BORROWED_SLICE: &str = "only plain bytes can be decoded into a slice: use `protoenc::List<'a, T>`, which borrows \
                              the input and is made from a slice, or a `Vec<T>`";
const REFERENCE: &str = "only text and bytes can be borrowed from the input: remove the `&`, or use a `Box`";
const BARE_OPTION: &str =
    "an `Option` must say when it is `None`: add `null = ...`, `flag = INT`, `some_if = expr` or `trailing`";
const NO_SOURCE: &str = "a `Computed` field must say what it holds: add `repr = INT` and one of `len_of`, `count_of`, \
                         `tag_of`, `checksum` and `value`";
const NOT_COPIED: &str =
    "a `protoenc::List` or `Lazy` can keep only `ctx` and `index` for the expressions in `each(...)`: use a `Vec`";
const UNKNOWN_END: &str = "the end of a `protoenc::Lazy` must be known without reading it: add `len = INT`, \
                           `len_is = expr` or `rest`, make it the last field in a length, or use a `protoenc::List`";
const NO_DEFAULT: &str =
    "an element that `when` leaves out needs a value: add `default = expr`, or implement `Default`";
const NOT_UTF16: &str = "`utf16` takes text, and decodes only into text that owns its bytes, such as a `String`: for a \
                         list of texts, move it into `each(...)`";
const NO_CONVERSION: &str = "`via` needs `Clone`, and `From` or `TryFrom` between this type and the field's: implement \
                             them, or add `into = |value| ...` and `from = |wire| ...`";
const UNSUITED: &str = "this type does not suit its attributes: name a codec for it with `with = Type`";

/// The type inside a field's type that an error would point at, and what it would say.
struct Blame<'t> {
    culprit: &'t Type,
    innermost: Option<Codec>,
    advice: String,
}

fn blame(culprit: &Type, advice: impl Into<String>) -> Option<Blame<'_>> {
    Some(Blame { culprit, innermost: None, advice: advice.into() })
}

/// Gives the `advice` about a wrapper, unless the type inside it has a more specific mistake.
fn within<'t>(outer: &'t Type, advice: &str, inner: Option<Blame<'t>>) -> Option<Blame<'t>> {
    match inner {
        Some(inner) if inner.advice == UNSUITED => Some(Blame { advice: advice.into(), ..inner }),
        Some(inner) => Some(inner),
        None => blame(outer, advice),
    }
}

impl Lowering<'_> {
    /// Gives `fields` their suspicions. In a body with mistakes the types that expressions see are uncertain, so
    /// fields whose expressions use any name get none.
    pub(super) fn suspect(&self, body: &mut Body, fields: &[usize], is_sound: bool) {
        let mut values = Vec::new();
        for part in &body.parts {
            match &part.kind {
                PartKind::Value(codec) => values.push((part.field, codec.clone())),
                PartKind::Bits(run) => {
                    values.extend(run.iter().map(|bits| (bits.field, Codec::Repr(bits.int.clone()))))
                }
                PartKind::Filler(_) | PartKind::Skip => {}
            }
        }
        for (field, codec) in values {
            let Some(field) = field.filter(|field| fields.contains(field)) else { continue };
            if is_sound || codec.expressions().iter().all(|(expr, _)| expr.names.is_empty()) {
                let field = &mut body.fields[field];
                field.suspicions = self.suspicions(field.bitflags.as_ref().unwrap_or(&field.ty), &codec);
            }
        }
    }

    fn suspicions(&self, ty: &Type, codec: &Codec) -> Vec<Suspicion> {
        // Under `ctx = expr` an integer gets a context whose type is not known here.
        let ints = codec.layers().take_while(|layer| !matches!(layer, Codec::WithCtx(..))).filter_map(Codec::int);
        let mut all = Vec::new();
        for int in ints {
            let IntKind::User(user) = &int.kind else { continue };
            let advice = "this is not a wire integer here: use `u1` to `u128`, `i2` to `i128`, `lenenc`, `leb128`, \
                          `zigzag` or `quic`, or implement `IntCodec<C>` for it, where `C` is the type of the context";
            let (ty, codec) = (parse_quote!(::core::primitive::u8), Codec::Repr(int.clone()));
            all.push(Suspicion { ty, codec, culprit: (**user).clone(), innermost: None, advice: advice.into() });
        }
        let found = self.descend(ty, codec).or_else(|| blame(ty, UNSUITED).filter(|_| !all.is_empty()));
        // A generic field becomes a bound, which is checked where the type is used.
        if let Some(Blame { culprit, innermost, advice }) = found.filter(|_| !is_generic(ty, self.generics)) {
            all.push(Suspicion { ty: ty.clone(), codec: codec.clone(), culprit: culprit.clone(), innermost, advice });
        }
        all
    }

    /// `None` if the type is spelt as one that suits the codec.
    fn descend<'t>(&self, ty: &'t Type, codec: &'t Codec) -> Option<Blame<'t>> {
        let unless = |suits: bool, advice| blame(ty, unless_option(ty, advice)).filter(|_| !suits);
        if let Codec::Plain(order, place) = codec {
            return self.plain(ty, order, place);
        }
        if let Codec::Entry(key, value) = codec {
            let Type::Tuple(pair) = ty else { return blame(ty, NOT_A_MAP) };
            let found = pair.elems.iter().zip([key, value]).find_map(|(ty, codec)| self.descend(ty, codec));
            return found.or_else(|| blame(ty, NOT_A_MAP));
        }
        if let Codec::With(user) = codec {
            return blame(user, not_a_codec(user, ty));
        }
        match codec.describe().takes {
            Takes::Text => unless(spelling::is_text(ty), NOT_TEXT),
            Takes::Integer if matches!(codec, Codec::Repr(_)) && spelling::is_named(ty, &["Computed"]) => {
                blame(ty, NO_SOURCE)
            }
            Takes::Integer => unless(spelling::is_integer(ty), NOT_AN_INTEGER),
            Takes::List
                if spelling::is_named(ty, &["Lazy"]) && matches!(codec, Codec::Last(..) | Codec::UpToFill(..)) =>
            {
                blame(ty, "a `protoenc::Lazy` cannot end with `last` or with fill: use a `protoenc::List`")
            }
            Takes::List if spelling::is_named(ty, &["Lazy"]) && codec.is_closed() => blame(ty, UNKNOWN_END),
            Takes::List if matches!(codec, Codec::Items(_, Place::Closed)) && needs_an_end(ty) => {
                blame(ty, ENDLESS_LIST)
            }
            Takes::List => {
                let element = codec.inner()?.inner()?;
                if spelling::element_of(ty).is_none() && element.layers().any(|layer| matches!(layer, Codec::Entry(..)))
                {
                    return blame(ty, NOT_A_MAP);
                }
                self.list(ty, matches!(element, Codec::Plain(..)), |ty| self.descend(ty, element))
            }
            Takes::Option => match spelling::option_of(ty) {
                Some(ty) => self.descend(ty, codec.inner()?),
                None => blame(ty, NOT_AN_OPTION),
            },
            Takes::Converted => {
                let Codec::Via(via, inner) = codec else { return blame(ty, unless_option(ty, NOT_UTF16)) };
                within(&via.wire, NO_CONVERSION, self.descend(&via.wire, inner))
            }
            Takes::Any if matches!(codec, Codec::When(..)) => within(ty, NO_DEFAULT, self.descend(ty, codec.inner()?)),
            Takes::Any => self.descend(ty, codec.inner()?),
        }
    }

    fn plain<'t>(&self, ty: &'t Type, order: &Order, place: &Place) -> Option<Blame<'t>> {
        match place {
            Place::External { .. } => return blame(ty, NOT_TAGGED),
            Place::Open if spelling::is_text(ty) => return None,
            Place::Closed if spelling::is_named(ty, &["Lazy"]) => return blame(ty, UNKNOWN_END),
            Place::Closed if needs_an_end(ty) => return blame(ty, ENDLESS_LIST),
            Place::Open | Place::Closed => {}
        }
        if spelling::element_of(ty).is_some() {
            self.list(ty, true, |ty| self.plain(ty, order, &Place::Closed))
        } else if spelling::is_fixed(ty)
            && !(matches!(order.of_bytes(), Order::Missing) && spelling::has_wide_numbers(ty))
        {
            None
        } else if spelling::is_named(ty, &["Computed"]) {
            blame(ty, NO_SOURCE)
        } else if self.decodes && spelling::referent(ty).is_some() && !spelling::is_text(ty) {
            blame(ty, REFERENCE)
        } else {
            let innermost = Some(Codec::Plain(order.clone(), place.clone()));
            Some(Blame { culprit: ty, innermost, advice: UNSUITED.into() })
        }
    }

    /// `is_plain` says that the elements have no attributes.
    fn list<'t>(
        &self,
        ty: &'t Type,
        is_plain: bool,
        descend: impl FnOnce(&'t Type) -> Option<Blame<'t>>,
    ) -> Option<Blame<'t>> {
        match (spelling::element_of(ty), spelling::referent(ty)) {
            _ if is_plain && spelling::is_text(ty) => None,
            (None, _) => match spelling::likely_element_of(ty) {
                Some(element) => within(ty, NOT_A_LIST, descend(element)),
                None => blame(ty, unless_option(ty, NOT_A_LIST)),
            },
            (_, Some(Type::Slice(_))) if self.decodes => blame(ty, BORROWED_SLICE),
            (_, Some(_)) if self.decodes => blame(ty, REFERENCE),
            (Some(element), _) if spelling::is_named(ty, &["List", "Lazy"]) => within(ty, NOT_COPIED, descend(element)),
            (Some(element), _) => descend(element),
        }
    }
}

/// Whether it is spelt as a list whose type does not give its length.
fn needs_an_end(ty: &Type) -> bool {
    spelling::element_of(ty).is_some() && !spelling::is_array(ty)
}

fn not_a_codec(codec: &Type, value: &Type) -> String {
    let (name, value) = (printing::text(codec), printing::text(value));
    let traits = format!("`FieldEncode<{value}, C>` and `FieldDecode<'de, {value}, C>`");
    let fix = format!("each derive needs its own of {traits}, where `C` is the type of the context");
    format!("`{name}` is not a codec for this field: {fix}")
}

fn unless_option(ty: &Type, advice: &'static str) -> &'static str {
    if spelling::option_of(ty).is_some() { BARE_OPTION } else { advice }
}
