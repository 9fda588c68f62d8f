//! What must hold for every value and every input of every layout.

use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytes::BytesMut;

use crate::mirror::{Decoded, Mirror};
use crate::model::{Dice, Layout, Value, Verdict};
use crate::prelude::*;
use crate::subject::{Context, Message, Subject, Typed};

const VALUES: usize = 150;
const OLD: &[u8] = b"old";

pub fn layout<T, C: Context>(seed: u64)
where
    T: Mirror + WireEncode<Context = C> + WireDecode<'static, Context = C>,
{
    check_subject(seed, &Typed::<T>(PhantomData));
}

fn check_subject(seed: u64, subject: &dyn Subject) {
    let (layout, dice) = (&Layout::generate(seed), &mut Dice::new(seed));
    let mut laws = Laws { layout, subject, ctx: 0, decoded: Decoded::default() };
    let mut accepted: Vec<Value> = Vec::new();
    for _ in 0..VALUES {
        laws.ctx = dice.below(6) as u8;
        let mut value = layout.draw(laws.ctx, dice);
        // Parts of an earlier message bring along the `List`s and `Encoded` values that were decoded from it.
        if !accepted.is_empty() && dice.one_in(3) {
            value = value.crossed(&accepted[dice.below(accepted.len())], dice);
        }
        let Some((bytes, decoded)) = laws.case(|| format!("{value:?}"), |laws| laws.value(&value)) else { continue };
        accepted.push(decoded);
        // A long message is long because of one field, so the cuts near its ends are the ones that differ.
        let is_cut_here = |cut: &usize| accepted.len() <= 12 && (*cut < 100 || bytes.len() - cut < 30);
        for cut in (0..bytes.len()).filter(is_cut_here) {
            laws.case(|| format!("the first {cut} of {bytes:02x?}"), |laws| laws.cut(bytes, cut));
        }
        for _ in 0..4 {
            let input = damaged(bytes, dice).leak();
            laws.case(|| format!("the input {input:02x?}"), |laws| laws.input(input));
        }
    }
    assert!(accepted.len() >= VALUES / 30, "only {} values encode in\n{layout}", accepted.len());
}

fn damaged(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..dice.pick(&[1, 1, 1, 2, 3]) {
        let at = dice.below(bytes.len() + 1);
        match dice.below(6) {
            _ if at == bytes.len() => bytes.push(dice.byte()),
            0 => bytes.insert(at, dice.byte()),
            1 => _ = bytes.remove(at),
            2 => bytes[at] ^= 1 << dice.below(8),
            3 => bytes[at] = bytes[at].wrapping_add(dice.pick(&[1, 255])),
            _ => bytes[at] = dice.byte(),
        }
    }
    bytes
}

fn name(kind: impl std::fmt::Debug) -> String {
    format!("{kind:?}")
}

struct Laws<'a> {
    layout: &'a Layout,
    subject: &'a dyn Subject,
    ctx: u8,
    decoded: Decoded,
}

impl Laws<'_> {
    /// Adds the layout and the case to any panic, protoenc's own included.
    fn case<T>(&mut self, describe: impl Fn() -> String, check: impl FnOnce(&mut Self) -> T) -> T {
        catch_unwind(AssertUnwindSafe(|| check(self))).unwrap_or_else(|_| {
            panic!("under the context {}, for {:.3000}, in\n\n{}", self.ctx, describe(), self.layout)
        })
    }

    /// If the value encodes, returns its bytes and what they decode to.
    fn value(&mut self, value: &Value) -> Option<(&'static [u8], Value)> {
        let verdict = self.layout.write(self.ctx, value);
        let fresh = self.subject.build(self.ctx, value, &Decoded::default())?;
        let is_encoded = self.encodes_as_the_model_does(&*fresh, &verdict);
        if !self.decoded.is_empty() {
            let reused = self.subject.build(self.ctx, value, &self.decoded)?;
            self.encodes_as_the_model_does(&*reused, &verdict);
        }
        let (Verdict::Encodes { bytes, decoded, .. }, true) = (verdict, is_encoded) else { return None };
        assert!(self.subject.fixed_len().is_none_or(|len| len == bytes.len()), "FIXED_LEN is wrong");
        let bytes = &*bytes.leak();
        // Only a message that ends with the start of a longer magic is incomplete by itself.
        if let Some(message) = self.decodes_as_the_model_does(bytes) {
            assert_eq!(message.reflect(&mut self.decoded), decoded, "the round trip changes the value");
            assert_eq!(self.outputs_agree(&*message).as_deref(), Ok(bytes), "the decoded value has other bytes");
        }
        Some((bytes, decoded))
    }

    fn encodes_as_the_model_does(&self, message: &dyn Message, verdict: &Verdict) -> bool {
        let result = self.outputs_agree(message);
        let is_right = match (&result, verdict) {
            (Ok(found), Verdict::Encodes { bytes, .. }) => found == bytes,
            (Ok(_), Verdict::Misread(_) | Verdict::Refused(_)) => false,
            (Err(error), Verdict::Encodes { may_refuse, .. }) => {
                *may_refuse && error.kind() == EncodeErrorKind::Ambiguous
            }
            (Err(error), Verdict::Refused(kinds) | Verdict::Misread(kinds)) => kinds.contains(&&*name(error.kind())),
        };
        assert!(is_right, "protoenc gives {result:02x?}\nthe model gives {verdict:02x?}");
        result.is_ok()
    }

    /// Every output gets the same bytes, or the same error and keeps its contents, whatever room it has.
    fn outputs_agree(&self, message: &dyn Message) -> Result<Vec<u8>, EncodeError> {
        let result = message.to_vec();
        let (outcome, bytes) = (result.clone().map(|bytes| bytes.len()), result.as_deref().unwrap_or_default());
        let len = outcome.clone().unwrap_or(1 << 17);
        for room in [0, len / 2, len, len + 100] {
            let (mut vec, mut shared) =
                (Vec::with_capacity(OLD.len() + room), BytesMut::with_capacity(OLD.len() + room));
            vec.extend_from_slice(OLD);
            shared.extend_from_slice(OLD);
            assert_eq!((message.append(&mut vec), &vec), (outcome.clone(), &[OLD, bytes].concat()), "room for {room}");
            assert_eq!(
                (message.append_shared(&mut shared), &shared[..]),
                (outcome.clone(), &vec[..]),
                "room for {room}"
            );
        }
        if let Err(error) = &result {
            assert!(error.path().innermost().is_some(), "the error names no field: {error}");
            assert_eq!(message.fill(&mut vec![0; 1 << 20]), outcome, "in a slice");
            return result;
        }
        assert_eq!(message.measure(), Ok(len), "the size is not exact");
        for spare in [0, 100] {
            let mut slice = vec![0xaa; len + spare];
            assert_eq!((message.fill(&mut slice), &slice[..len]), (Ok(len), bytes), "in a slice");
        }
        if len > 0 {
            let short = message.fill(&mut vec![0; len - 1]);
            assert_eq!(short.map_err(|error| error.kind()), Err(EncodeErrorKind::BufferTooSmall));
        }
        result
    }

    fn decodes_as_the_model_does(&self, bytes: &'static [u8]) -> Option<Box<dyn Message>> {
        let (result, expected) = (self.subject.decode(self.ctx, bytes), self.layout.read(self.ctx, bytes));
        let explanation = self.subject.explain(self.ctx, bytes);
        // `explain` reads what a `Lazy` holds. Decoding may see at once that its count is too high for its length.
        let is_broken = || self.layout.passes_over_an_error(self.ctx, bytes);
        let (explained, met) =
            (explanation.error().map(DecodeError::kind), result.as_ref().err().map(DecodeError::kind));
        assert!(
            explained == met || (explained.is_some() && is_broken()),
            "{explained:?} is explained, and {met:?} met"
        );
        assert!(explanation.to_string().starts_with("offset"));
        let is_exact = self.subject.decode_exact(self.ctx, bytes).is_ok();
        assert_eq!(is_exact, matches!(result, Ok((_, len)) if len == bytes.len()));
        match result {
            Ok((message, len)) => {
                assert_eq!(Ok((message.reflect(&mut Decoded::default()), len)), expected, "protoenc, then the model");
                Some(message)
            }
            Err(error) => {
                assert!(error.offset() <= bytes.len() && error.path().innermost().is_some(), "{error}");
                assert!(!error.to_string().contains("a second time"), "the two passes disagree: {error}");
                assert_eq!(error.needed().is_some(), error.kind() == DecodeErrorKind::Incomplete, "{error}");
                let is_right = expected
                    .as_ref()
                    .is_err_and(|kinds| kinds.iter().any(|kind| kinds_agree(&name(error.kind()), kind)));
                assert!(
                    is_right || is_broken(),
                    "protoenc gives {:?} ({error})\nthe model gives {expected:?}",
                    error.kind()
                );
                None
            }
        }
    }

    /// The start of a message never asks for more than is missing.
    fn cut(&self, bytes: &'static [u8], cut: usize) {
        self.decodes_as_the_model_does(&bytes[..cut]);
        if self.layout.read(self.ctx, &bytes[..cut]) == Err(vec!["Incomplete"]) {
            let needed = self.subject.decode(self.ctx, &bytes[..cut]).err().and_then(|error| error.needed());
            let needed = needed.expect("the input is not called incomplete");
            assert!(needed > 0, "nothing is needed");
            assert!(cut + needed <= bytes.len() || self.layout.read(self.ctx, bytes).is_err(), "{needed} are needed");
        }
    }

    /// Any input is refused, or gives a value that obeys the laws of values.
    fn input(&mut self, bytes: &'static [u8]) {
        let Some(message) = self.decodes_as_the_model_does(bytes) else { return };
        let value = message.reflect(&mut Decoded::default());
        if value.is_broken() {
            _ = self.outputs_agree(&*message);
            return;
        }
        // A copy keeps its padding and its overlong varints, so its bytes may not be the model's.
        if let Ok(again) = self.outputs_agree(&*message) {
            let read = self.layout.read_within_a_length(self.ctx, &again);
            assert!(read.as_ref() == Ok(&value), "{again:02x?} reads back as {read:?}");
        }
        self.value(&value);
    }
}

/// The model reads in order. protoenc may see from a count or a run of fields that the bytes cannot be enough, before
/// it gets to what else is wrong with them.
fn kinds_agree(found: &str, expected: &str) -> bool {
    let is_about_size = |kind| matches!(kind, "Incomplete" | "Truncated" | "TooLong");
    found == expected || is_about_size(found) || is_about_size(expected)
}
