//! Following an error's advice compiles. These are the layouts of `ui/advice.rs`, each changed as its error says.

use std::collections::LinkedList;

use protoenc::{CollectionDecode, CollectionEncode, DecodeError, WireDecode, WireEncode};

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Quoted {
    n: u16,
    #[wire(count_is = *n)]
    items: Vec<u8>,
    #[wire(until = b"\r\n")]
    line: String,
    #[wire(padded = 4, fill = b' ')]
    name: String,
}

#[derive(WireEncode, WireDecode)]
struct Closures {
    #[wire(via = u8, from = |wire| wire.checked_add(1), into = |value| value.checked_sub(1))]
    mapped: u8,
    #[wire(last = |byte: &u8| *byte == 0)]
    bytes: Vec<u8>,
}

struct Chain(LinkedList<u8>);

impl CollectionEncode for Chain {
    type Item = u8;

    fn items(&self) -> impl Iterator<Item = impl std::borrow::Borrow<u8>> {
        self.0.iter()
    }
}

impl CollectionDecode for Chain {
    type Item = u8;

    fn for_items(_: usize) -> Self {
        Self(LinkedList::new())
    }

    fn add_item(&mut self, item: u8) -> Result<(), DecodeError> {
        self.0.push_back(item);
        Ok(())
    }
}

protoenc::impl_wire!(collection for Chain);

#[derive(WireEncode, WireDecode)]
struct Row<L>(#[wire(count = u8)] L);

#[derive(WireEncode, WireDecode)]
#[wire(big, tag_type = u8)]
enum Maybe<T> {
    Nothing,
    Just(T),
}

#[derive(WireEncode, WireDecode)]
struct Holder(Maybe<u16>, #[wire(count = u8)] Chain, #[wire(len = u8)] Chain);

#[derive(WireEncode, WireDecode)]
struct Signed(
    #[wire(repr = zigzag)] i32,
    #[wire(repr = leb128, via = u32, into = |v| *v as u32, from = |w| w as i32)] i32,
);

#[track_caller]
fn round_trips<T: WireEncode<Context = ()> + for<'de> WireDecode<'de, Context = ()>>(bytes: &[u8]) {
    assert_eq!(T::decode_exact(bytes).unwrap().encode_to_vec().unwrap(), bytes);
}

/// Checks that an error gives each piece of advice, and that the layouts above have it.
#[track_caller]
fn is_followed(errors: &str, advice: &[&str]) {
    let (layouts, _) = include_str!("advice.rs").split_once("#[track_caller]").unwrap();
    for piece in advice {
        assert!(errors.contains(&format!("`{piece}")), "no error says `{piece}`");
        assert!(layouts.contains(piece), "no layout has `{piece}`");
    }
}

#[test]
fn the_advice_of_compile_errors_works() {
    let errors = include_str!("ui/advice.stderr");
    assert!(!errors.contains("__private"));
    is_followed(errors, &["big", "count_is = *n", r#"b"\r\n""#, "fill = b' '", "last = |byte: &u8| *byte == 0"]);
    is_followed(errors, &["via = ", "from = |wire|", "into = |value|", "#[wire(big)]"]);
    is_followed(errors, &["CollectionEncode", "CollectionDecode", "impl_wire!"]);
    round_trips::<Quoted>(b"\0\x01\x07a\r\nab  ");
    round_trips::<Closures>(&[1, 7, 0]);
    round_trips::<Row<Chain>>(&[2, 7, 8]);
    round_trips::<Holder>(&[1, 0, 7, 1, 8, 1, 9]);
}

#[test]
fn a_type_that_derives_its_layout_is_not_told_to() {
    let error = include_str!("ui/bounds/advice.stderr");
    is_followed(error, &["#[wire(big)]", "CollectionEncode", "impl_wire!"]);
    assert!(!error.contains("add `#[derive") && !error.contains("__private"), "{error}");
}

#[test]
fn the_advice_for_a_negative_varint_works() {
    #[derive(WireEncode)]
    struct Unsigned(#[wire(repr = leb128)] i32);

    let error = Unsigned(-1).encode_to_vec().unwrap_err();
    assert_eq!(error.kind(), protoenc::EncodeErrorKind::OutOfRange);
    is_followed(&error.to_string(), &["repr = zigzag", "via = u32, into = |v| *v as u32, from = |w| w as i32"]);
    assert_eq!(Signed(-1, -1).encode_to_vec().unwrap(), [0x01, 0xff, 0xff, 0xff, 0xff, 0x0f]);
}
