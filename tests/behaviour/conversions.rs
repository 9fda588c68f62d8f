//! `via`, `into` and `from`.

use std::borrow::Cow;
use std::net::Ipv4Addr;
use std::time::Duration;

use protoenc::List;

use crate::support::*;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Percent(u8);

impl From<Percent> for u16 {
    fn from(percent: Percent) -> Self {
        percent.0.into()
    }
}

impl TryFrom<u16> for Percent {
    type Error = &'static str;

    fn try_from(wire: u16) -> Result<Self, Self::Error> {
        if wire <= 100 { Ok(Self(wire as u8)) } else { Err("more than all") }
    }
}

#[track_caller]
fn says<'a, T: WireDecode<'a, Context = ()> + std::fmt::Debug>(bytes: &'a [u8], message: &str) {
    assert_eq!(T::decode(bytes).unwrap_err().to_string(), message);
}

#[test]
fn a_field_converts_with_from_or_try_from() {
    layouts! {
        #[wire(big)]
        struct Level(u8, #[wire(via = u16)] Percent, #[wire(via = u32, little)] Ipv4Addr, #[wire(via = u8)] u32);
    }
    let level = Level(9, Percent(50), Ipv4Addr::new(1, 2, 3, 4), 255);
    both(level.clone(), &[9, 0, 50, 4, 3, 2, 1, 255]);
    assert_eq!(Level::FIXED_LEN, Some(8));
    refused(Level(0, Percent(0), level.2, 256), Write::Invalid, "Level.3");
    malformed::<Level>(&[9, 0, 101, 4, 3, 2, 1, 255], Read::Invalid, "Level.1", 1);
    says::<Level>(&[9, 0, 101, 4, 3, 2, 1, 255], "Level.1: more than all, at byte 1");
}

#[test]
fn an_error_need_not_be_displayable() {
    #[derive(Clone, Debug, PartialEq)]
    struct Even(u8);
    impl TryFrom<u8> for Even {
        type Error = ();

        fn try_from(wire: u8) -> Result<Self, ()> {
            if wire & 1 == 0 { Ok(Self(wire)) } else { Err(()) }
        }
    }
    layouts! {
        struct Standard(#[wire(via = u8, into = |even| even.0)] Even);
        struct Own(#[wire(via = u8, into = |even| even.0, from = Even::try_from)] Even);
    }
    both(Standard(Even(2)), &[2]);
    says::<Standard>(&[3], "Standard.0: the conversion refuses this value, at byte 0");
    says::<Own>(&[3], "Own.0: the conversion refuses this value, at byte 0");
}

#[test]
fn a_conversion_gives_its_result_or_an_option_or_a_result_of_it() {
    fn parse(text: String) -> Result<u8, std::num::ParseIntError> {
        text.parse()
    }
    layouts! {
        #[wire(big)]
        struct Forms(
            #[wire(via = u16, into = |time| u16::try_from(time.as_secs()), from = |secs| Duration::from_secs(secs.into()))]
            Duration,
            #[wire(via = u8, into = |n| n.checked_sub(1), from = |n| n.checked_add(1))] u8,
            #[wire(via = String, cstr, into = u8::to_string, from = parse)] u8,
            #[wire(via = u8, into = |n| n.unwrap_or(0), from = |n| (n != 0).then_some(n))] Option<u8>,
        );
    }
    let minute = Duration::from_secs(60);
    both(Forms(minute, 1, 42, None), b"\0\x3c\x0042\0\0");
    refused(Forms(minute * 2000, 1, 42, None), Write::Invalid, "Forms.0");
    refused(Forms(minute, 0, 42, None), Write::Invalid, "Forms.1");
    malformed::<Forms>(b"\0\0\xff1\0\0", Read::Invalid, "Forms.1", 2);
    says::<Forms>(b"\0\0\0x\0\0", "Forms.2: invalid digit found in string, at byte 3");
}

#[test]
fn a_closure_sees_earlier_fields_the_context_and_the_index() {
    layouts! {
        #[wire(ctx = u8)]
        struct Masked {
            key: u8,
            #[wire(via = u8, into = |byte| byte ^ key ^ ctx, from = |byte| byte ^ key ^ ctx)]
            byte: u8,
            #[wire(each(via = u8, into = |n| n + index as u8, from = |n| n.checked_sub(index as u8)))]
            stairs: [u8; 3],
        }
    }
    both_with(0x10, Masked { key: 1, byte: 2, stairs: [5; 3] }, &[1, 0x13, 5, 6, 7]);
}

#[test]
fn the_wire_type_can_borrow_from_the_value() {
    #[derive(Clone, Debug, PartialEq)]
    struct Word<'a>(&'a str);
    impl<'a> From<&'a str> for Word<'a> {
        fn from(text: &'a str) -> Self {
            Self(text)
        }
    }
    impl<'a> From<Word<'a>> for &'a str {
        fn from(word: Word<'a>) -> Self {
            word.0
        }
    }
    layouts! {
        struct Pair<'a>(#[wire(cstr)] Cow<'a, str>, u8);
        struct Lent<'a>(
            #[wire(via = &str, len = u8, into = String::as_str, from = str::to_uppercase)] String,
            #[wire(via = &'a str, cstr)] Word<'a>,
            #[wire(via = &str, cstr, into = |word| word.0)] Word<'a>,
            #[wire(via = Pair<'_>, into = |own| Pair(Cow::from(&own.0), own.1), from = |pair| (pair.0.into_owned(), pair.1))]
            (String, u8),
        );
    }
    both(Lent("A".into(), Word("b"), Word("c"), ("d".into(), 7)), b"\x01Ab\0c\0d\0\x07");
}

#[test]
fn elements_and_the_values_in_options_are_converted() {
    layouts! {
        #[wire(big)]
        struct Inside<'a>(
            #[wire(count = u8, each(via = u16, repr = u8))] Vec<Percent>,
            #[wire(count = u8, each(via = u16))] List<'a, Percent>,
            #[wire(via = u16, repr = u8, null = 0xff)] Option<Percent>,
            #[wire(via = u16, flag = u8)] Option<Percent>,
            #[wire(via = Option<u8>, flag = u8, into = |n| (*n > 0).then_some(*n), from = |n| n.unwrap_or(0))] u8,
        );
    }
    let (one, list) = (Percent(1), [Percent(2)]);
    both(Inside(vec![one], List::new(&list), Some(one), None, 0), &[1, 1, 1, 0, 2, 1, 0, 0]);
    both(Inside(vec![], List::new(&[]), None, Some(one), 7), &[0, 0, 0xff, 1, 0, 1, 1, 7]);
    malformed::<Inside>(&[2, 1, 101], Read::Invalid, "Inside.0[1]", 2);
}

#[test]
fn the_elements_of_a_borrowing_list_can_be_sent_as_borrowing_types() {
    #[derive(Clone, Debug, PartialEq)]
    struct Wrapped<T>(T);
    layouts! {
        struct Lists<'a>(
            #[wire(count = u8, each(via = List<'a, u8>, into = |own| own.0, from = Wrapped, len = u8))]
            List<'a, Wrapped<List<'a, u8>>>,
            #[wire(count = u8, each(last = |word| word.is_empty(), each(cstr)))] List<'a, List<'a, &'a str>>,
        );
    }
    let (bytes, words) = ([Wrapped(List::new(&[7]))], [List::new(&["a", ""])]);
    both(Lists(List::new(&bytes), List::new(&words)), b"\x01\x01\x07\x01a\0\0");
}

#[test]
fn computed_fields_describe_the_wire_type() {
    fn hex(digits: &str) -> Option<Vec<u8>> {
        digits.chars().map(|digit| digit.to_digit(16).map(|digit| digit as u8)).collect()
    }
    layouts! {
        enum Sent { #[wire(tag = 1)] Byte(u8), #[wire(tag = 2)] Nothing }
        struct Apart(
            #[wire(count_of = 3, repr = u8)] Computed,
            #[wire(len_of = 4, repr = u8)] Computed,
            #[wire(tag_of = 5, repr = u8)] Computed,
            #[wire(via = Vec<u8>, into = hex, from = |nibbles| nibbles.iter().map(|n| format!("{n:x}")).collect::<String>())]
            String,
            #[wire(via = String, into = u32::to_string, from = |text| text.parse::<u32>())] u32,
            #[wire(
                via = Sent,
                into = |n| n.map_or(Sent::Nothing, Sent::Byte),
                from = |sent| if let Sent::Byte(n) = sent { Some(n) } else { None },
            )]
            Option<u8>,
        );
    }
    both(Apart(Computed, Computed, Computed, "af".into(), 100, Some(7)), b"\x02\x03\x01\x0a\x0f100\x07");
    refused(Apart(Computed, Computed, Computed, "x".into(), 0, None), Write::Invalid, "Apart.3");
}

/// The samples are from the table of VarInts in Minecraft's protocol.
#[test]
fn a_type_is_sent_as_another() {
    layouts! {
        #[wire(via = u32, repr = leb128, into = |int| int.0 as u32, from = |wire| Self(wire as i32))]
        struct VarInt(i32);
        struct Field(#[wire(via = u32, repr = leb128, into = |v| *v as u32, from = |w| w as i32)] i32);
    }
    both(VarInt(25565), &[0xdd, 0xc7, 0x01]);
    both(VarInt(-1), &[0xff, 0xff, 0xff, 0xff, 0x0f]);
    both(Field(i32::MIN), &[0x80, 0x80, 0x80, 0x80, 0x08]);
    malformed::<VarInt>(&[0xff, 0xff, 0xff, 0xff, 0x1f], Read::OutOfRange, "VarInt", 0);
}

#[test]
fn a_converted_type_keeps_its_magic_context_and_validation() {
    layouts! {
        #[wire(magic = b"S", ctx = u8, validate = |switch: &Self| *switch != Self::Broken)]
        #[wire(via = &str, len = u8, max = ctx, into = Self::name, from = Self::named)]
        enum Switch { On, Off, Broken }
        #[wire(ctx = u8)] enum Setting { Switch(Switch), Other(u8) }
    }
    impl Switch {
        fn name(&self) -> &'static str {
            if *self == Self::On { "on" } else { "off" }
        }

        fn named(name: &str) -> Option<Self> {
            [Self::On, Self::Off].into_iter().find(|switch| switch.name() == name)
        }
    }
    both_with(3, Setting::Switch(Switch::Off), b"S\x03off");
    both_with(3, Setting::Other(1), &[1]);
    refused_with(2, Switch::Off, Write::TooLong, "Switch");
    refused_with(3, Switch::Broken, Write::Invalid, "Switch");
}

#[test]
fn a_type_that_is_sent_as_an_integer_takes_a_repr() {
    layouts! {
        #[wire(via = u8, into = |n| n.0.checked_sub(1), from = |n| (n < 10).then(|| Self(n + 1)))]
        struct Ordinal(u8);
        struct Nibbles(#[wire(repr = u4)] Ordinal, #[wire(repr = u4)] Ordinal);
    }
    both(Nibbles(Ordinal(2), Ordinal(10)), &[0x19]);
    refused(Nibbles(Ordinal(0), Ordinal(1)), Write::Invalid, "Nibbles.0");
    malformed::<Nibbles>(&[0x1a], Read::Invalid, "Nibbles.1", 0);
}

#[test]
fn conversions_can_be_generic_or_recursive() {
    layouts! {
        #[wire(big)] struct Any<T>(#[wire(via = u16)] T, #[wire(count = u8, each(via = u16))] Vec<T>);
        #[wire(via = (T, T))] struct Twice<T>(T, T);
        #[wire(via = [T; 1], into = |own| [own.0], from = |[own]| Self(own))] struct Once<T: Copy>(T);
        #[wire(via = Vec<Tree>, count = u8, into = |tree| tree.children.clone(), from = |children| Self { children })]
        struct Tree { children: Vec<Tree> }
    }
    impl<T> From<(T, T)> for Twice<T> {
        fn from((a, b): (T, T)) -> Self {
            Self(a, b)
        }
    }
    impl<T> From<Twice<T>> for (T, T) {
        fn from(twice: Twice<T>) -> Self {
            (twice.0, twice.1)
        }
    }
    both(Any(Percent(1), vec![Percent(2)]), &[0, 1, 1, 0, 2]);
    both(Twice(1_u8, 2), &[1, 2]);
    both(Once(3_u8), &[3]);
    both(Tree { children: vec![Tree { children: vec![] }] }, &[1, 0]);
    assert_eq!(Tree::decode(&[1; 1000]).unwrap_err().kind(), Read::TooDeep);
}

#[test]
fn explain_shows_a_number_and_what_it_means() {
    layouts! { #[wire(big)] struct Level(#[wire(via = u16)] Percent); }
    let text = protoenc::explain::<Level>(&[0, 50]).to_string();
    assert!(text.contains("00 32") && text.contains("Percent(50)"), "{text}");
}
