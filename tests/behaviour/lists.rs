//! `Iter`, `List` and `Encoded`.

use protoenc::{DecodeError, Encoded, FieldDecode, FieldEncode, Iter, List, Reader, Writer};

use crate::support::*;

layouts! {
    struct Counted<L>(#[wire(count = u8, each(repr = leb128))] L);
    struct Ended<L>(#[wire(until = b"\0", each(repr = leb128))] L);
    struct Sized<L>(#[wire(len = leb128, each(repr = leb128))] L);
    #[wire(big)] struct Wide<L>(#[wire(count = u8, each(repr = u16))] L);
}

#[test]
fn an_iterator_takes_every_end() {
    let odd = Iter((1..6_u8).filter(|number| number & 1 == 1));
    writes((Counted(odd.clone()), Ended(odd.clone()), Sized(odd)), &[3, 1, 3, 5, 1, 3, 5, 0, 3, 1, 3, 5]);
    writes(Counted(Iter(std::iter::empty::<u8>())), &[0]);
}

#[test]
fn an_endless_iterator_is_refused() {
    refused(Counted(Iter(std::iter::repeat(1_u8))), Write::TooLong, "Counted.0");
    refused(Sized(Iter(std::iter::repeat(1_u8))), Write::Overflow, "Sized.0");
}

#[test]
fn a_decoded_list_is_checked_at_once_and_iterates_like_a_slice() {
    let Counted(list) = Counted::<List<u8>>::decode_exact(b"\x03\x01\x80\x01\x03").unwrap();
    assert_eq!((list.len(), list.iter().len(), list.iter().collect()), (3, 3, vec![1, 128, 3]));
    assert_eq!((list, format!("{list:?}")), (List::new(&[1, 128, 3]), "[1, 128, 3]".into()));
    assert_ne!(list, List::new(&[1, 128, 4]));
    assert_ne!(list, List::new(&[1, 128]));
    malformed::<Counted<List<u8>>>(b"\x02\x01\x80\x02", Read::OutOfRange, "Counted.0[1]", 2);
}

#[test]
fn a_decoded_list_is_copied_where_the_layout_is_the_same() {
    // The longer form of 1 survives only in a copy.
    let Counted(list) = Counted::<List<u16>>::decode_exact(b"\x02\x81\0\x02").unwrap();
    writes(Counted(list), b"\x02\x81\0\x02");
    writes(Sized(list), b"\x03\x81\0\x02");
    writes(Ended(list), b"\x81\0\x02\0");
    writes(Wide(list), b"\x02\0\x01\0\x02");
}

#[test]
fn a_decoded_list_follows_a_new_order_or_context() {
    layouts! {
        #[wire(big)] struct Big<'a>(#[wire(count = u8)] List<'a, u16>);
        #[wire(little)] struct Little<'a>(#[wire(count = u8)] List<'a, u16>);
        #[wire(ctx = bool)] struct Item(u8, #[wire(when = ctx)] u8);
        #[wire(ctx = bool)] struct Items<'a>(#[wire(count = u8)] List<'a, Item>);
    }
    writes(Little(Big::decode_exact(&[1, 0, 2]).unwrap().0), &[1, 2, 0]);
    writes_with(false, &Items::decode_exact_with(true, &[2, 1, 2, 3, 4]).unwrap(), &[2, 1, 3]);
}

#[test]
fn a_copied_list_still_may_not_hold_its_terminator() {
    let Counted(list) = Counted::<List<u16>>::decode_exact(b"\x02\x01\0").unwrap();
    refused(Ended(list), Write::Ambiguous, "Ended.0[1]");
}

#[test]
fn a_list_whose_elements_point_into_the_input_is_not_copied() {
    /// An offset of a byte elsewhere in the input, or 0xff and the byte itself.
    struct Pointer<const THROUGH_A_CLONE: bool>;
    impl<const THROUGH_A_CLONE: bool> FieldDecode<'_, u8> for Pointer<THROUGH_A_CLONE> {
        fn decode((): (), reader: &mut Reader<'_>) -> Result<u8, DecodeError> {
            match reader.take_u8()? {
                0xff => reader.take_u8(),
                at if THROUGH_A_CLONE => Ok(reader.clone().input()[usize::from(at)]),
                at => Ok(reader.input()[usize::from(at)]),
            }
        }
    }
    impl<const THROUGH_A_CLONE: bool> FieldEncode<u8> for Pointer<THROUGH_A_CLONE> {
        fn encoded_len(_: &u8, (): ()) -> Result<usize, protoenc::EncodeError> {
            Ok(2)
        }

        fn encode(byte: &u8, (): (), writer: &mut Writer<'_>) -> Result<(), protoenc::EncodeError> {
            writer.put_array([0xff, *byte])
        }
    }
    layouts! { struct Pointers<'a, const C: bool>(#[wire(count = u8, each(with = Pointer<C>))] List<'a, u8>); }
    writes(<(u8, Pointers<false>)>::decode_exact(&[7, 1, 0]).unwrap().1, &[1, 0xff, 7]);
    writes(<(u8, Pointers<true>)>::decode_exact(&[7, 1, 0]).unwrap().1, &[1, 0xff, 7]);
}

#[test]
fn lists_nest_and_cross_threads() {
    layouts! { struct Table<'a>(#[wire(count = u8, each(until = b"\n", each(cstr)))] List<'a, List<'a, &'a str>>); }
    let bytes = b"\x02a\0b\0\n\n";
    both(Table(List::new(&[List::new(&["a", "b"]), List::default()])), bytes);
    let Table(rows) = Table::decode_exact(bytes).unwrap();
    assert_eq!(std::thread::spawn(move || rows.iter().flatten().collect::<String>()).join().unwrap(), "ab");
}

#[test]
fn an_encoded_message_stands_in_for_its_type() {
    layouts! {
        #[wire(magic = b"N")] struct Name(#[wire(cstr)] String);
        enum Message { Name(Encoded<Name>), #[wire(magic = b"X")] Exit }
        struct Twice(#[wire(len = u8)] Encoded<Name>, Message);
    }
    let name = Encoded::new(&Name("a".into())).unwrap();
    assert_eq!(name.as_bytes(), b"Na\0");
    both(Twice(name.clone(), Message::Name(name)), b"\x03Na\0Na\0");
    both(Message::Exit, b"X");
    assert_eq!(Encoded::new(&Name("\0".into())).unwrap_err().kind(), Write::Ambiguous);
    malformed::<Message>(b"N\xff\0", Read::InvalidUtf8, "Message::Name.0", 1);
}

#[test]
fn a_list_of_numbers_gives_them_in_either_order() {
    layouts! {
        #[wire(ctx = protoenc::Endian, endian = ctx)] struct Numbers<L>(#[wire(count = u8)] L, u8);
    }
    macro_rules! check {
        ($($number:ty)*) => {$(
            let bytes: Vec<u8> = [3].into_iter().chain((1..).take(3 * size_of::<$number>())).chain([0xff]).collect();
            let orders: [(_, fn(_) -> _); 2] =
                [(protoenc::Endian::Big, <$number>::from_be_bytes), (protoenc::Endian::Little, <$number>::from_le_bytes)];
            for (order, read) in orders {
                let chunks = bytes[1..bytes.len() - 1].chunks(size_of::<$number>());
                let expected: Vec<_> = chunks.map(|chunk| read(chunk.try_into().unwrap())).collect();
                let Numbers(list, _) = Numbers::<List<$number>>::decode_exact_with(order, &bytes).unwrap();
                let (mut items, mut folded) = (list.iter(), Vec::new());
                folded.extend(items.next());
                items.for_each(|item| folded.push(item));
                assert!(list.iter().eq(expected.iter().copied()) && folded == expected);
                let cut = Numbers::<List<$number>>::decode_exact_with(order, &bytes[..bytes.len() - 2]);
                assert_eq!(cut.unwrap_err().kind(), Read::Incomplete);
            }
        )*};
    }
    check!(u8 i8 u16 i32 f32 u64 f64 i128);
}

/// Text is scanned in chunks that may reach past it, so this moves one odd byte through it and through what follows.
#[test]
fn text_of_every_length_is_checked_to_its_last_byte_and_no_further() {
    layouts! {
        struct Ended<'a>(#[wire(cstr)] &'a str);
        struct Sized<'a>(#[wire(len = u8)] &'a str);
    }
    let step = if cfg!(miri) { 15 } else { 1 };
    for (len, after) in (0..150).step_by(step).flat_map(|len| [0, 7, 40].map(|after| (len, after))) {
        for odd in (0..len + after).step_by(step) {
            let mut bytes = vec![b'x'; len + after];
            bytes[odd] = 0x80;
            let (text, tail) = bytes.split_at(len);
            let (ended, sized) = ([text, b"\0", tail].concat(), [&[len as u8], text, tail].concat());
            let expected = |start| std::str::from_utf8(text).map_err(|_| (Read::InvalidUtf8, start + odd));
            let brief = |error: DecodeError| (error.kind(), error.offset());
            assert_eq!(Ended::decode(&ended).map(|(text, _)| text.0).map_err(brief), expected(0));
            assert_eq!(Sized::decode(&sized).map(|(text, _)| text.0).map_err(brief), expected(1));
        }
        let text = "x".repeat(len) + "é";
        reads(&[text.as_bytes(), b"\0"].concat(), Ended(&text));
        incomplete::<Ended>(&text.as_bytes()[..len], 1);
    }
}
