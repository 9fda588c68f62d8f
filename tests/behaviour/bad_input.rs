//! Incomplete against malformed input, and the depth limit.

use protoenc::{DecodeError, FieldDecode, List, Reader, Source};

use crate::support::*;

layouts! {
    #[wire(big, magic = b"B", len = i32, includes_self)]
    struct Bind<'a> {
        #[wire(cstr)]
        portal: &'a str,
        #[wire(count = u16, each(len = i32, null = -1))]
        params: Vec<Option<&'a str>>,
    }
}

#[test]
fn once_the_length_is_known_needed_is_exact() {
    let bytes = b"B\0\0\0\x11p\0\0\x02\xff\xff\xff\xff\0\0\0\x01a";
    both(Bind { portal: "p", params: vec![None, Some("a")] }, bytes);
    (5..bytes.len()).for_each(|cut| incomplete::<Bind>(&bytes[..cut], bytes.len() - cut));
    assert_eq!(Bind::decode(b"B\0\0\0").unwrap_err().kind(), Read::Incomplete);
}

#[test]
fn needed_covers_a_whole_fixed_run_and_all_counted_elements() {
    layouts! {
        #[wire(big)] struct Point(u16, u32);
        #[wire(big)] struct Fixed(u8, [Point; 2], u8);
        struct Points(#[wire(count = u8)] Vec<Point>);
    }
    (0..14).for_each(|cut| incomplete::<Fixed>(&[0; 14][..cut], 14 - cut));
    incomplete::<Points>(&[10, 0], 59);
}

#[test]
fn running_out_inside_a_complete_length_is_malformed() {
    malformed::<Bind>(b"B\0\0\0\x07abc\0\0\0", Read::Truncated, "Bind.portal", 5);
    malformed::<Bind>(b"B\0\0\0\x07\0\xff\xff", Read::Truncated, "Bind.params[0]", 8);
    malformed::<Bind>(b"B\0\0\0\x0c\0\0\x01\0\0\0\x02ab", Read::Truncated, "Bind.params[0]", 12);
}

#[test]
fn impossible_lengths_are_malformed_at_once() {
    malformed::<Bind>(b"B\0\0\0\x03", Read::InvalidLength, "Bind", 1);
    malformed::<Bind>(b"B\xff\xff\xff\xff", Read::InvalidLength, "Bind", 1);
    malformed::<Bind>(b"B\0\0\0\x06", Read::InvalidLength, "Bind", 1);
}

#[test]
fn a_length_beyond_any_address_is_malformed() {
    layouts! {
        #[wire(big)] struct Wide<'a>(#[wire(len = u128)] &'a [u8]);
        #[wire(big)] struct Scaled<'a>(#[wire(len = u64, unit = 16)] &'a [u8]);
        #[wire(big)] struct Counted(#[wire(count = u64)] Vec<u64>);
    }
    let at = |index: usize| std::array::from_fn::<u8, 16, _>(|other| u8::from(other == index));
    assert_eq!(Wide::decode(&at(7)).unwrap_err().needed(), None);
    assert_eq!(Wide::decode(&at(11)).unwrap_err().needed(), usize::try_from(1_u64 << 32).ok());
    assert_eq!(Scaled::decode(b"\x10\0\0\0\0\0\0\0").unwrap_err().needed(), None);
    assert_eq!(Counted::decode(&[0xff; 8]).unwrap_err().needed(), None);
    assert!(Counted::decode(b"\x20\0\0\0\0\0\0\0").is_err());
}

#[test]
fn errors_give_the_path_and_the_offset() {
    malformed::<Bind>(b"B\0\0\0\x11\0\0\x02\0\0\0\0\0\0\0\x02a\xff", Read::InvalidUtf8, "Bind.params[1]", 17);
    malformed::<Bind>(b"B\0\0\0\x08\0\0\0?", Read::Leftover, "Bind", 8);
    malformed::<Bind>(b"b", Read::WrongMagic, "Bind", 0);
}

#[test]
fn a_bad_field_is_reported_although_its_run_is_incomplete() {
    layouts! { #[wire(big)] struct Run(bool, u64); }
    malformed::<Run>(&[2], Read::InvalidValue, "Run.0", 0);
}

/// `levels` values, each of which holds the next.
fn nested(levels: usize) -> Vec<u8> {
    [vec![1; levels - 1], vec![0]].concat()
}

#[test]
fn nesting_stops_at_the_limit_by_every_route() {
    struct Through;
    impl FieldDecode<'_, Box<Custom>> for Through {
        fn decode((): (), reader: &mut Reader<'_>) -> Result<Box<Custom>, DecodeError> {
            reader.take()
        }
    }
    #[derive(WireDecode, Debug)]
    struct Custom(bool, #[wire(some_if = *_0, with = Through)] Option<Box<Custom>>);
    layouts! {
        struct Owned(#[wire(count = u8)] Vec<Owned>);
        struct View<'a>(#[wire(count = u8)] List<'a, View<'a>>);
        #[wire(tag_type = u8)] enum Boxed { End, More(Box<Boxed>) }
    }
    let (deepest, too_deep, hostile) = (nested(128), nested(129), nested(1_000_000));
    macro_rules! routes {
        ($($type:ty),*) => {$(
            assert!(<$type>::decode_exact(&deepest).is_ok());
            for input in [&too_deep, &hostile] {
                let error = <$type>::decode_exact(input).unwrap_err();
                assert_eq!((error.kind(), error.offset(), error.needed()), (Read::TooDeep, 128, None));
            }
            assert!(Source::new(&too_deep).max_depth(129).decode_exact::<$type>().is_ok());
            assert_eq!(Source::new(&deepest).max_depth(5).decode::<$type>().unwrap_err().offset(), 5);
        )*};
    }
    routes!(Owned, View, Boxed, Custom);
    assert!(matches!(Custom::decode_exact(&[1, 0]), Ok(Custom(true, Some(_)))));
    assert!(Owned::decode_exact(&[&[255][..], &[0; 255]].concat()).is_ok(), "siblings are not levels");
}

#[test]
fn recursion_that_reads_nothing_stops_too() {
    layouts! { struct Endless(#[wire(count_is = 1)] Vec<Endless>); }
    assert_eq!(Endless::decode(b"").unwrap_err().kind(), Read::TooDeep);
}

#[test]
fn a_path_of_any_length_and_index_is_whole() {
    layouts! {
        #[wire(big)]
        struct Tree { flag: bool, #[wire(count = u32)] rest: Vec<Tree> }
        struct Grid(#[wire(count = u8, each(count = u8))] Vec<Vec<bool>>);
    }
    for (depth, index) in [(0, 0), (3, 1), (4, 1), (9, 1), (2, 65_534), (2, 65_535)] {
        let level = [&[0][..], &(index as u32 + 1).to_be_bytes(), &vec![0; 5 * index]].concat();
        let bytes = [level.repeat(depth), vec![2, 0, 0, 0, 0]].concat();
        let path = format!("Tree{}.flag", format!(".rest[{index}]").repeat(depth));
        assert_eq!(Tree::decode(&bytes).unwrap_err().path().to_string(), path);
    }
    assert_eq!(Grid::decode(&[2, 0, 3, 0, 0, 2]).unwrap_err().path().to_string(), "Grid.0[1][2]");
}
