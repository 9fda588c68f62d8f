//! `ctx`, `specialize` and `validate`.

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Version {
    Two,
    Three,
    Later(u8),
}

layouts! {
    #[wire(big, ctx = Version)]
    struct Column<'a>(#[wire(cstr)] &'a str, #[wire(when = ctx != Version::Two)] u16);
}

#[test]
fn specializing_changes_no_byte_for_listed_or_other_values() {
    layouts! {
        #[wire(ctx = Version, specialize(Version::Two, Version::Three, Version::Later(4)))]
        struct Columns<'a>(#[wire(count = u8)] Vec<Column<'a>>, #[wire(when = ctx == Version::Later(5))] u8);
    }
    both_with(Version::Two, Columns(vec![Column("a", 0)], 0), b"\x01a\0");
    both_with(Version::Three, Columns(vec![Column("a", 7)], 0), b"\x01a\0\0\x07");
    both_with(Version::Later(4), Columns(vec![Column("a", 7)], 0), b"\x01a\0\0\x07");
    both_with(Version::Later(5), Columns(vec![Column("a", 7)], 9), b"\x01a\0\0\x07\x09");
}

#[test]
fn the_context_passes_through_containers_and_past_types_that_take_none() {
    layouts! {
        struct Plain(u8);
        #[wire(ctx = Version)]
        struct All<'a>(Plain, (u8, Box<Column<'a>>), [Column<'a>; 1], #[wire(len = i8, null = -1)] Option<Column<'a>>);
    }
    let all = All(Plain(1), (2, Column("a", 0).into()), [Column("b", 0)], Some(Column("c", 0)));
    both_with(Version::Two, all, b"\x01\x02a\0b\0\x02c\0");
}

#[test]
fn a_field_or_an_element_can_be_given_its_context() {
    layouts! {
        struct Mixed<'a> {
            old: bool,
            #[wire(ctx = if *old { Version::Two } else { Version::Three })]
            first: Column<'a>,
            #[wire(each(ctx = [Version::Two, Version::Three][index]))]
            pair: [Column<'a>; 2],
        }
    }
    both(Mixed { old: true, first: Column("a", 0), pair: [Column("b", 0), Column("c", 7)] }, b"\x01a\0b\0c\0\0\x07");
}

#[test]
fn a_context_can_borrow() {
    layouts! {
        #[wire(ctx = &'a [usize])]
        struct Cells<'a>(#[wire(count_is = ctx.len(), each(len_is = ctx[index]))] Vec<&'a str>);
    }
    both_with(&[2, 0, 1][..], Cells(vec!["ab", "", "c"]), b"abc");
}

#[test]
fn validate_runs_in_both_directions_and_for_every_element() {
    fn is_even(value: &Even) -> bool {
        value.0 & 1 == 0
    }
    fn below(value: &Limited, limit: u8) -> Result<(), &'static str> {
        if matches!(value, Limited::Some(number) if *number < limit) { Ok(()) } else { Err("over the limit") }
    }
    layouts! {
        #[wire(validate = is_even)] struct Even(u8);
        struct Evens(#[wire(count = u8)] Vec<Even>);
        #[wire(ctx = u8, tag_type = u8)]
        enum Limited { None, #[wire(validate = below)] Some(u8) }
    }
    both(Evens(vec![Even(2)]), &[1, 2]);
    refused(Even(1), Write::Invalid, "Even");
    refused(Evens(vec![Even(2), Even(3)]), Write::Invalid, "Evens.0[1]");
    malformed::<Evens>(&[2, 2, 3], Read::Invalid, "Evens.0[1]", 2);
    both_with(5, Limited::None, &[0]);
    both_with(5, Limited::Some(4), &[1, 4]);
    assert_eq!(Limited::Some(5).encode_to_vec_with(5).unwrap_err().to_string(), "Limited::Some: over the limit");
    assert_eq!(Limited::decode_with(5, &[1, 5]).unwrap_err().to_string(), "Limited::Some: over the limit, at byte 0");
}

#[test]
fn a_fixed_size_around_a_value_hides_none_of_its_checks() {
    layouts! {
        #[wire(validate = |text: &Self| text.0 != "no")] struct Text(#[wire(rest)] String);
        struct Given(#[wire(count = u8, each(len_is = 2))] Vec<Text>);
        struct Padded(#[wire(count = u8, each(nul_padded = 2, decimal))] Vec<u32>);
    }
    let texts = |text: &str| vec![Text("ok".into()), Text(text.into())];
    both(Given(texts("hi")), b"\x02okhi");
    refused(Given(texts("no")), Write::Invalid, "Given.0[1]");

    refused(Given(texts("long")), Write::Mismatch, "Given.0[1]");
    refused(Padded(vec![12, 123]), Write::TooLong, "Padded.0[1]");
}

#[test]
fn a_context_can_borrow_from_an_earlier_field() {
    #[derive(Clone, Copy)]
    struct Sizes<'s>(&'s [u8]);
    layouts! {
        struct Header { size: u8 }
        #[wire(ctx = &Header)] struct Text<'a>(#[wire(len_is = ctx.size)] &'a str);
        #[wire(ctx = &'h Header, tag_type = u8)] enum Body<'a, T> { Texts([Text<'a>; 2], T) }
        #[wire(ctx = Sizes<'_>)] struct Sized(#[wire(count_is = ctx.0[0])] Vec<u8>);
        struct Packet<'a, T> {
            header: Header,
            #[wire(ctx = header)] body: Body<'a, T>,
            sizes: [u8; 1],
            #[wire(ctx = Sizes(sizes))] sized: Sized,
        }
        #[wire(ctx = fn(&u8) -> bool)] struct Asks(u8, #[wire(when = Some(_0).is_some_and(ctx))] u8);
    }
    let body = Body::Texts([Text("ab"), Text("cd")], 9_u8);
    both(Packet { header: Header { size: 2 }, body, sizes: [1], sized: Sized(vec![7]) }, b"\x02\0abcd\x09\x01\x07");
    both_with::<fn(&u8) -> bool, _>(|first| *first == 1, Asks(1, 2), &[1, 2]);

    let (header, mut out, mut slice) = (Header { size: std::hint::black_box(1) }, Vec::new(), [0]);
    assert_eq!(Text("a").encode_to_vec_with(&header).unwrap(), b"a");
    assert_eq!(Text("b").encoded_len_with(&header), Ok(1));
    assert_eq!((Text("c").encode_with(&header, &mut out), &*out), (Ok(1), &b"c"[..]));
    assert_eq!((Text("d").encode_to_slice_with(&header, &mut slice), slice), (Ok(1), *b"d"));
    assert_eq!(Text("ab").encode_to_vec_with(&header).unwrap_err().path().to_string(), "Text.0");
    assert_eq!(Text::decode_exact_with(&header, b"e"), Ok(Text("e")));
}

#[test]
fn a_generic_list_takes_a_context_for_each_index() {
    use protoenc::{Endian, Iter, List};
    layouts! {
        #[wire(ctx = Endian, endian = ctx)] struct Word(u16);
        #[wire(ctx = &[Endian])] struct Any<L>(#[wire(count = u8, each(ctx = ctx[index]))] L);
        #[wire(ctx = [Endian; 2])] struct Each<T>(#[wire(count = u8, each(ctx = ctx[index]))] Vec<T>);
        struct Stairs<L>(#[wire(count = u8, each(len_is = index))] L);
    }
    const ORDERS: [Endian; 2] = [Endian::Big, Endian::Little];
    let (words, bytes) = ([Word(1), Word(2)], &[2, 0, 1, 2, 0]);
    both_with(ORDERS, Each(words.to_vec()), bytes);
    both_with(&ORDERS[..], Any(words.to_vec()), bytes);
    both_with(&ORDERS[..], Any(List::new(&words)), bytes);
    writes_with(&ORDERS[..], &Any(Iter(words.iter())), bytes);
    both(Stairs(vec!["", "a"]), b"\x02a");
}

#[test]
fn a_decoder_may_be_written_for_the_lifetime_of_the_input_alone() {
    struct Two;
    impl<'de, C> protoenc::FieldDecode<'de, &'de str, C> for Two {
        fn decode(_: C, reader: &mut protoenc::Reader<'de>) -> Result<&'de str, protoenc::DecodeError> {
            std::str::from_utf8(reader.take_bytes(2)?).map_err(|_| protoenc::DecodeError::custom("not text"))
        }
    }
    #[derive(WireDecode, Debug, PartialEq)]
    struct Codes<'a>(
        #[wire(with = Two)] &'a str,
        #[wire(count = u8, each(with = Two, flag = u8, ctx = index))] Vec<Option<&'a str>>,
        #[wire(count = u8, each(with = Two))] protoenc::List<'a, &'a str>,
    );
    reads(b"en\x01\x01de\x01fr", Codes("en", vec![Some("de")], (&["fr"]).into()));
}

#[test]
fn a_list_keeps_a_context_that_has_a_lifetime_of_its_own() {
    layouts! {
        #[wire(ctx = &u8)] struct Words<'a>(#[wire(count = u8, each(len_is = *ctx))] protoenc::List<'a, &'a str>);
    }
    both_with(&2, Words((&["ab"]).into()), b"\x01ab");
}
