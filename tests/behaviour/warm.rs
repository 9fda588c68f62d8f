//! An output that has room already, where a message is written without being sized.

use std::cell::RefCell;

use protoenc::{EncodeError, FieldEncode, Iter, Writer};

use crate::support::*;
use crate::varints::SMALL;

/// The calls that a codec has had: `s` for a size and `w` for a write.
#[derive(Default)]
struct Log(RefCell<String>);

/// Writes `ok`.
struct Logged<const ONE_PASS: bool>;

impl<const ONE_PASS: bool, C> FieldEncode<&Log, C> for Logged<ONE_PASS> {
    const ONE_PASS: bool = ONE_PASS;

    fn encoded_len(log: &&Log, _: C) -> Result<usize, EncodeError> {
        log.0.borrow_mut().push('s');
        Ok(2)
    }

    fn encode(log: &&Log, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        log.0.borrow_mut().push('w');
        writer.put_bytes(b"ok")
    }
}

#[derive(WireEncode)]
struct Quick<'a>(#[wire(with = Logged<true>)] &'a Log);

#[derive(WireEncode)]
struct Wary<'a>(#[wire(with = Logged<false>)] &'a Log);

/// Writes a derived value from inside a codec.
struct Through;

impl<T: WireEncode<Context = ()>, C> FieldEncode<T, C> for Through {
    const ONE_PASS: bool = true;

    fn encoded_len(value: &T, _: C) -> Result<usize, EncodeError> {
        value.encoded_len()
    }

    fn encode(value: &T, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put(value)
    }
}

#[track_caller]
fn calls(log: &Log, value: &impl WireEncode<Context = ()>, room: usize, bytes: &[u8]) -> String {
    let mut out = with_room(room);
    assert_eq!(value.encode(&mut out), Ok(bytes.len()));
    assert_eq!(out, [OLD, bytes].concat());
    log.0.take()
}

#[test]
fn a_message_that_fits_is_not_sized() {
    #[derive(WireEncode)]
    #[wire(len = u8)]
    struct Message<'a>(#[wire(count = u8)] Vec<Quick<'a>>, #[wire(with = Through)] Box<Quick<'a>>);

    let log = Log::default();
    let message = Message(vec![Quick(&log)], Box::new(Quick(&log)));
    assert_eq!(calls(&log, &message, 6, b"\x05\x01okok"), "ww");
    assert_eq!(calls(&log, &message, 5, b"\x05\x01okok"), "wwssww");
    assert_eq!(calls(&log, &message, 0, b"\x05\x01okok"), "ssww");
}

#[test]
fn other_code_gets_the_same_calls_whatever_the_room() {
    #[derive(WireEncode)]
    struct Listed<T>(#[wire(count = u8)] Vec<T>);
    #[derive(WireEncode)]
    struct Measured<T>(#[wire(len = leb128)] Box<T>);
    #[derive(WireEncode)]
    struct Optional<T>(bool, #[wire(when = *_0)] T);
    #[derive(WireEncode)]
    struct Wrapped<T>(#[wire(with = Through)] T);
    #[derive(WireEncode)]
    struct Items<I>(#[wire(count = u8)] Iter<I>);
    #[derive(WireEncode)]
    struct Apart<L>(#[wire(count_of = _1, repr = u8)] Computed, #[wire(when = true)] L);
    #[derive(WireEncode)]
    struct Pointed<'a, I>(#[wire(len = leb128, count = u8)] &'a Iter<I>);
    #[derive(WireEncode)]
    struct Asks<'a>(#[wire(skip)] &'a Log, #[wire(pad = { _0.0.borrow_mut().push('e'); 1 })] ());

    let log = &Log::default();
    let items = || Items(Iter(b"ok".iter().filter(|_| (log.0.borrow_mut().push('i'), true).1)));
    macro_rules! same {
        ($($value:expr => $bytes:literal,)*) => {$(
            let expected = ($value.encode_to_vec().unwrap(), log.0.take()).1;
            assert!(expected.len() >= 2);
            for room in 0..8 {
                assert_eq!(calls(log, &$value, room, $bytes), expected, "{}, {room}", stringify!($value));
            }
        )*};
    }
    same! {
        Wary(log) => b"ok",
        Listed(vec![Wary(log)]) => b"\x01ok",
        Measured(Box::new(Wary(log))) => b"\x02ok",
        Optional(true, Wary(log)) => b"\x01ok",
        Wrapped(Listed(vec![Wary(log)])) => b"\x01\x6f\x6b",
        items() => b"\x02ok",
        Listed(vec![items()]) => b"\x01\x02ok",
        Measured(Box::new(items())) => b"\x03\x02ok",
        Apart(Computed, items().0) => b"\x02ok",
        Pointed(&items().0) => b"\x03\x02ok",
        Asks(log, ()) => b"\0",
        Measured(Box::new(Asks(log, ()))) => b"\x01\0",
    }
}

#[test]
fn a_codec_that_passes_over_a_lack_of_room_cannot_cut_the_message_short() {
    struct Careless;
    impl<C> FieldEncode<Quick<'_>, C> for Careless {
        const ONE_PASS: bool = true;

        fn encoded_len(_: &Quick<'_>, _: C) -> Result<usize, EncodeError> {
            Ok(8)
        }

        fn encode(value: &Quick<'_>, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            let _ = [writer.put_array(*b"ab"), writer.put_zeros(2), writer.put_bytes(b"cd"), writer.put(value)];
            Ok(())
        }
    }
    #[derive(WireEncode)]
    struct Message<'a>(#[wire(with = Careless)] Quick<'a>);

    let log = Log::default();
    for room in 0..10 {
        calls(&log, &Message(Quick(&log)), room, b"ab\0\0cdok");
    }
}

#[test]
fn a_trial_visits_no_more_than_its_room_could_hold() {
    #[derive(WireEncode)]
    struct Message<'a>(#[wire(len = leb128)] Vec<Quick<'a>>);

    let log = Log::default();
    let message = Message((0..50).map(|_| Quick(&log)).collect());
    let bytes = [&[100], &b"ok".repeat(50)[..]].concat();
    let before = if SMALL { "s".repeat(3 + 50 + 50) } else { "ww".to_owned() + &"s".repeat(50) };
    assert_eq!(calls(&log, &message, 4, &bytes), before + &"w".repeat(50));
}

#[test]
fn every_amount_of_room_gives_the_same_bytes() {
    #[derive(WireEncode)]
    #[wire(big, len = u16)]
    struct Row<'a> {
        #[wire(count = u8, each(len = i32, null = -1))]
        cells: &'a [Option<&'a str>],
        #[wire(count = u8)]
        pairs: &'a [(u16, u8)],
        #[wire(cstr)]
        name: &'a str,
        #[wire(len = lenenc, decimal)]
        number: i64,
    }

    let row = Row { cells: &[Some("abcde"), None], pairs: &[(1, 2), (3, 4)], name: "n", number: -7 };
    let bytes = b"\0\x1a\x02\0\0\0\x05abcde\xff\xff\xff\xff\x02\0\x01\x02\0\x03\x04n\0\x02-7";
    for room in 0..bytes.len() + 10 {
        let mut out = with_room(room);
        assert_eq!(row.encode(&mut out), Ok(bytes.len()));
        assert_eq!(out, [OLD, bytes].concat());
        assert!(room < bytes.len() || out.capacity() == OLD.len() + room, "it grew from {room}");
    }
}

/// The room is never touched, so it costs no memory.
#[test]
#[cfg(target_pointer_width = "64")]
fn room_for_a_length_is_no_licence_to_truncate_it() {
    #[derive(WireEncode)]
    #[wire(big)]
    struct Cell<'a>(#[wire(len = i32)] &'a [u8]);

    let (payload, mut out) = (vec![0; 1 << 31], with_room((1 << 31) + 100));
    assert_eq!(Cell(&payload).encode(&mut out).map_err(|error| error.kind()), Err(Write::TooLong));
    assert_eq!(out, OLD);
}

#[test]
fn an_expression_that_only_looks_at_the_wire_does_not_cost_a_size_pass() {
    fn is_long(flags: u8) -> bool {
        flags > 3
    }
    #[derive(WireEncode)]
    struct Message<'a>(u8, #[wire(when = _0.is_power_of_two())] u8, #[wire(when = is_long(*_0))] u8, Quick<'a>);

    let log = Log::default();
    assert_eq!(calls(&log, &Message(2, 7, 8, Quick(&log)), 9, b"\x02\x07ok"), "w");
}
