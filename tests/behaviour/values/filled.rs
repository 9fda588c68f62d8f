//! `padded`, `pad_to` and `trim_zeros`.

use super::rows;
use crate::support::*;

#[test]
fn text_and_bytes_lose_their_fill() {
    type Symbol = Box<str>;
    layouts! {
        struct Order<'a>(#[wire(padded = 8, fill = b' ')] &'a str, #[wire(padded = 3)] Vec<u8>);
        struct Aliased(#[wire(padded = 2, fill = b'.')] Symbol);
    }
    both(Order("A B", vec![0, 1]), b"A B     \0\x01\0");
    both(Order("12345678", vec![]), b"12345678\0\0\0");
    both(Aliased("a".into()), b"a.");
    assert_eq!(Order::FIXED_LEN, Some(11));
    refused(Order("A ", vec![]), Write::Ambiguous, "Order.0");
    refused(Order("", vec![1, 1, 0]), Write::Ambiguous, "Order.1");
    refused(Order("123456789", vec![]), Write::TooLong, "Order.0");
    refused(Aliased(".".into()), Write::Ambiguous, "Aliased.0");
    assert_eq!(rows::<Aliased>(b"a."), ["0 Aliased.0 \"a\"", "1 Aliased.0 (padding)"]);
}

#[test]
fn a_value_with_an_end_of_its_own_may_end_like_its_fill() {
    layouts! {
        struct Pair(u8, u8);
        #[wire(big)]
        struct Slots<'a>(
            #[wire(padded = 3)] u16,
            #[wire(padded = 3)] Box<Pair>,
            #[wire(padded = 3)] [u8; 2],
            #[wire(padded = 4, len = u8, fill = b' ')] &'a str,
        );
        struct Greedy(#[wire(rest)] Vec<u8>);
        struct Slot(#[wire(padded = 2)] Greedy);
        struct Counted(#[wire(padded = 2, len = u8)] Vec<u8>);
    }
    let slots = Slots(256, Pair(1, 0).into(), [0, 0], "a ");
    both(slots.clone(), b"\x01\0\0\x01\0\0\0\0\0\x02a  ");
    reads(b"\x01\0?\x01\0?\0\0?\x02a ?", slots);
    both(Slot(Greedy(vec![1, 0])), &[1, 0]);
    refused(Slot(Greedy(vec![1])), Write::Ambiguous, "Slot.0.0");
    malformed::<Counted>(&[2, 1, 1], Read::Truncated, "Counted.0", 1);
}

#[test]
fn fill_combines_with_lists_digits_options_and_expressions() {
    layouts! {
        #[wire(little)]
        struct Mixed<'a>(
            u8,
            #[wire(padded = *_0, fill = *_0)] Vec<u16>,
            #[wire(padded = 4, fill = b' ', decimal)] i32,
            #[wire(padded = 2, repr = u8, null = 0xff)] Option<u8>,
            #[wire(count = u8, each(flag = u8, padded = 2))] Vec<Option<&'a str>>,
        );
        struct Names<T>(#[wire(padded = 4, each(cstr))] Vec<T>);
        struct Any<T, L>(#[wire(padded = 2)] T, #[wire(padded = 2, each())] L);
    }
    both(Mixed(5, vec![0x0501], -10, None, vec![Some("a"), None]), b"\x05\x01\x05\x05\x05\x05-10 \xff\0\x02\x01a\0\0");
    refused(Mixed(5, vec![0x0505], 0, None, vec![]), Write::Ambiguous, "Mixed.1");
    refused(Mixed(0, vec![], 10_000, None, vec![]), Write::TooLong, "Mixed.2");
    both(Any(0_u8, "a"), b"\0\0a\0");
    both(Names(vec!["", "a"]), b"\0a\0\0");
    refused(Names(vec!["a", ""]), Write::Ambiguous, "Names.0");
}

/// The one-byte form of RFC 8285.
#[test]
fn padding_can_be_inside_a_length() {
    layouts! {
        struct Element<'a>(#[wire(repr = u4)] u8, #[wire(len = u4, bias = -1)] &'a [u8]);
        #[wire(big, magic = 0xbedeu16)]
        struct Extension<'a>(#[wire(len = u16, unit = 4, pad_to = 4)] Vec<Element<'a>>);
    }
    both(Extension(vec![]), b"\xbe\xde\0\0");
    both(Extension(vec![Element(1, b"a")]), b"\xbe\xde\0\x01\x10a\0\0");
    both(Extension(vec![Element(1, b"a"), Element(2, &[0; 2])]), b"\xbe\xde\0\x02\x10a\x21\0\0\0\0\0");
    both(Extension(vec![Element(1, b"abc")]), b"\xbe\xde\0\x01\x12abc");
}

#[test]
fn padding_to_a_multiple_is_shorter_than_that() {
    layouts! {
        struct Bytes(#[wire(len = u8, pad_to = 4)] Vec<u8>);
        #[wire(big)] struct Words(#[wire(len = u8, pad_to = 4)] Vec<u32>, #[wire(len = u8, pad_to = 4)] u16);
        struct Osc<'a>(u8, #[wire(cstr, pad_to = 4)] &'a str);
        struct Number(#[wire(pad_to = 4)] u8);
    }
    both(Bytes(vec![1, 2, 3, 4, 0]), &[8, 1, 2, 3, 4, 0, 0, 0, 0]);
    both(Bytes(vec![0, 1]), &[4, 0, 1, 0, 0]);
    refused(Bytes(vec![1, 0]), Write::Ambiguous, "Bytes.0");
    both(Words(vec![0], 0), &[4, 0, 0, 0, 0, 4, 0, 0, 0, 0]);
    malformed::<Bytes>(&[3, 1, 2, 3], Read::Truncated, "Bytes.0", 4);
    both(Osc(9, "data"), b"\x09data\0\0\0\0");
    assert_eq!(Number::FIXED_LEN, Some(4));
}

layouts! {
    #[wire(little)]
    enum Message {
        #[wire(tag = 4)]
        Ping { time: u64, sequence: u32, is_reply: bool },
    }
    #[wire(little)]
    struct Frame {
        #[wire(len_of = message, repr = u8)] len: Computed,
        #[wire(tag_of = message, repr = u24)] id: Computed,
        #[wire(trim_zeros = 16)] message: Message,
        end: u8,
    }
}

#[test]
fn trailing_zeros_are_cut_but_for_the_first_byte() {
    let frame = |time, sequence| {
        let message = Message::Ping { time, sequence, is_reply: false };
        Frame { len: Computed, id: Computed, message, end: 0xee }
    };
    both(frame(0, 0), &[1, 4, 0, 0, 0, 0xee]);
    both(frame(0x0100, 0), &[2, 4, 0, 0, 0, 1, 0xee]);
    both(frame(1, 2), &[9, 4, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 2, 0xee]);
    reads(&[&[14, 4, 0, 0, 1][..], &[0; 12], &[9, 0xee]].concat(), frame(1, 0));
    malformed::<Frame>(&[&[17, 4, 0, 0][..], &[0; 18]].concat(), Read::TooLong, "Frame.message", 4);
    let bad = [&[13, 4, 0, 0][..], &[0; 12], &[2, 0xee]].concat();
    malformed::<Frame>(&bad, Read::InvalidValue, "Frame.message::Ping.is_reply", 16);
    assert_eq!(
        rows::<Frame>(&[2, 4, 0, 0, 0, 1, 0xee])[2..4],
        ["4 Frame.message::Ping.time 256", "6 Frame.message::Ping.sequence 0"]
    );
}

#[test]
fn trimming_refuses_what_would_not_read_back_and_cannot_recurse_for_ever() {
    layouts! {
        struct Text(#[wire(len = u8, trim_zeros = 4)] String);
        #[wire(tag_type = u8)] enum Zeros { More(#[wire(len = u8, trim_zeros = 8)] Box<Zeros>), End }
    }
    both(Text("ab".into()), b"\x02ab");
    refused(Text("abcde".into()), Write::TooLong, "Text.0");
    refused(Text("a\0".into()), Write::Ambiguous, "Text.0");
    both(Zeros::More(Zeros::End.into()), &[0, 1, 1]);
    assert_eq!(Zeros::decode(&[0, 0]).unwrap_err().kind(), Read::TooDeep);
}
