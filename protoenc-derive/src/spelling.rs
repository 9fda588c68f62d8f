//! Guesses about a type from how it is written.
//!
//! A name can be an alias for anything, so a guess never chooses a codec. It only words an error or the
//! documentation, leaves out a check that would have been redundant, adds a bound that a field could not do without,
//! or picks neighbouring numbers for the runtime to write in one step.

use syn::{GenericArgument, Ident, PathArguments, PathSegment, Type};

const WIDE_NUMBERS: [&str; 10] = ["u16", "u32", "u64", "u128", "i16", "i32", "i64", "i128", "f32", "f64"];

fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

/// The type's name, if that is all there is to it.
pub fn word(ty: &Type) -> Option<&Ident> {
    match bare(ty) {
        Type::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match bare(ty) {
        Type::Path(path) if path.qself.is_none() => path.path.segments.last(),
        _ => None,
    }
}

pub fn is_named(ty: &Type, names: &[&str]) -> bool {
    last_segment(ty).is_some_and(|segment| names.contains(&segment.ident.to_string().as_str()))
}

/// The `T` of a `Name<T>` for one of `names`.
fn argument<'t>(ty: &'t Type, names: &[&str]) -> Option<&'t Type> {
    let PathArguments::AngleBracketed(arguments) = &last_segment(ty).filter(|_| is_named(ty, names))?.arguments else {
        return None;
    };
    arguments.args.iter().find_map(|argument| if let GenericArgument::Type(ty) = argument { Some(ty) } else { None })
}

/// How many generic arguments it has. The `Vec` and the `String` of heapless have more than the standard ones.
fn arity(ty: &Type) -> usize {
    match last_segment(ty).map(|segment| &segment.arguments) {
        Some(PathArguments::AngleBracketed(arguments)) => arguments.args.len(),
        _ => 0,
    }
}

fn pointee(ty: &Type) -> &Type {
    match (bare(ty), argument(ty, &["Box", "Rc", "Arc", "Cow"])) {
        (Type::Reference(reference), _) => pointee(&reference.elem),
        (_, Some(inner)) => pointee(inner),
        (ty, None) => ty,
    }
}

pub fn option_of(ty: &Type) -> Option<&Type> {
    argument(ty, &["Option"])
}

pub fn element_of(ty: &Type) -> Option<&Type> {
    match pointee(ty) {
        Type::Array(array) => Some(&array.elem),
        Type::Slice(slice) => Some(&slice.elem),
        ty => argument(ty, &["List", "Lazy"]).or_else(|| argument(ty, &["Vec"]).filter(|_| arity(ty) == 1)),
    }
}

/// As [`element_of`], but also for collections that a feature may have to be on for.
pub fn likely_element_of(ty: &Type) -> Option<&Type> {
    let others = ["Vec", "VecDeque", "BTreeSet", "HashSet", "ArrayVec", "Deque"];
    element_of(ty).or_else(|| argument(pointee(ty), &others)).or_else(|| element_of(argument(ty, &["SmallVec"])?))
}

/// The types of the keys and the values of a map that the runtime knows.
pub fn likely_entry_of(ty: &Type) -> Option<[&Type; 2]> {
    let ty = Some(pointee(ty))
        .filter(|ty| is_named(ty, &["BTreeMap", "HashMap", "IndexMap", "FnvIndexMap", "LinearMap"]))?;
    let PathArguments::AngleBracketed(arguments) = &last_segment(ty)?.arguments else { return None };
    let mut types =
        arguments.args.iter().filter_map(|own| if let GenericArgument::Type(ty) = own { Some(ty) } else { None });
    Some([types.next()?, types.next()?])
}

/// Whether the type holds numbers that need a byte order.
pub fn has_wide_numbers(ty: &Type) -> bool {
    match (pointee(ty), element_of(ty)) {
        (_, Some(element)) => has_wide_numbers(element),
        (Type::Tuple(tuple), _) => tuple.elems.iter().any(has_wide_numbers),
        (ty, _) => is_named(ty, &WIDE_NUMBERS),
    }
}

pub fn is_integer(ty: &Type) -> bool {
    is_named(ty, &WIDE_NUMBERS[..8]) || is_named(ty, &["u8", "i8", "bool", "usize", "isize"])
}

/// The size of a number of up to eight bytes.
pub fn width(ty: &Type) -> Option<usize> {
    let names: [&[&str]; 4] = [&["u8", "i8"], &["u16", "i16"], &["u32", "i32", "f32"], &["u64", "i64", "f64"]];
    names.iter().position(|names| is_named(ty, names)).map(|power| 1 << power)
}

pub fn is_array(ty: &Type) -> bool {
    matches!(pointee(ty), Type::Array(_))
}

/// The key and the value of a map, or of a list of pairs.
pub fn entry_of(ty: &Type) -> Option<[&Type; 2]> {
    if let Some(Type::Tuple(pair)) = likely_element_of(ty).map(bare) {
        return Some([pair.elems.first()?, pair.elems.last()?]);
    }
    likely_entry_of(ty)
}

/// The `N` of a `[u8; N]`, if that is a literal.
pub fn byte_array_len(ty: &Type) -> Option<usize> {
    let Type::Array(syn::TypeArray { elem, len: syn::Expr::Lit(len), .. }) = bare(ty) else { return None };
    let syn::Lit::Int(len) = &len.lit else { return None };
    len.base10_parse().ok().filter(|_| is_named(elem, &["u8"]))
}

/// Whether it is made only of the standard library's numbers, text and addresses, and so holds no derived type.
pub fn is_built_in(ty: &Type) -> bool {
    const OTHERS: [&str; 8] = ["str", "String", "CStr", "CString", "Bytes", "BytesMut", "Ipv4Addr", "Ipv6Addr"];
    match (pointee(ty), option_of(ty).or_else(|| element_of(ty))) {
        (_, Some(inner)) => is_built_in(inner),
        (Type::Tuple(tuple), _) => !tuple.elems.is_empty() && tuple.elems.iter().all(is_built_in),
        (ty, _) => is_fixed(ty) || is_named(ty, &OTHERS),
    }
}

/// Whether it is text or bytes that a decoder borrows, or an `Option` of them.
pub fn borrows_text(ty: &Type) -> bool {
    let ty = option_of(ty).unwrap_or(ty);
    referent(ty).is_some() && is_text(ty)
}

/// What a reference refers to.
pub fn referent(ty: &Type) -> Option<&Type> {
    if let Type::Reference(reference) = bare(ty) { Some(bare(&reference.elem)) } else { None }
}

/// Whether it is a `&'static`, or an `Option` or a list of them.
pub fn has_static_reference(ty: &Type) -> bool {
    match bare(ty) {
        Type::Reference(to) => to.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static"),
        _ => option_of(ty).or_else(|| element_of(ty)).is_some_and(has_static_reference),
    }
}

/// Whether it is one of `String`, `Vec<u8>`, `&str` and `&[u8]`.
pub fn is_text(ty: &Type) -> bool {
    match referent(ty) {
        Some(Type::Slice(slice)) => is_named(&slice.elem, &["u8"]),
        Some(referent) => is_named(referent, &["str"]),
        None if is_named(ty, &["String"]) => arity(ty) == 0,
        None => arity(ty) == 1 && argument(ty, &["Vec"]).is_some_and(|element| is_named(element, &["u8"])),
    }
}

pub fn is_fixed(ty: &Type) -> bool {
    match bare(ty) {
        Type::Array(array) => is_fixed(&array.elem),
        ty => is_named(ty, &WIDE_NUMBERS) || is_named(ty, &["u8", "i8", "bool"]),
    }
}

/// The integer inside a struct that `bitflags!` has made, whose field is `<Flags as PublicFlags>::Internal`.
pub fn bitflags_primitive(ty: &Type) -> Option<Type> {
    let Type::Path(path) = bare(ty) else { return None };
    let mut primitive = path.clone();
    let mut segments = primitive.path.segments.iter_mut().rev();
    let (last, owner) = (segments.next()?, segments.next()?);
    if last.ident != "Internal" || owner.ident != "PublicFlags" {
        return None;
    }
    last.ident = Ident::new("Primitive", last.ident.span());
    Some(Type::Path(primitive))
}
