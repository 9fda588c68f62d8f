//! Reading bits. Their bytes are taken from the input a word at a time where that is sure to be right, and otherwise
//! as they are needed.

#[cfg(not(small))]
mod golomb;
#[cfg(not(small))]
mod load;

use core::fmt::Debug;

#[cfg(not(small))]
use load::{big_endian, little_endian};

use super::{Input, Line, Mode};
use crate::error::Outcome;
use crate::layout::{BitCursor, BitMark, Order, PIECE, SMALL, Word, lowest};

impl<M: Mode> Input<'_, M> {
    /// Says that the next `width` bits are all read as bits. This is the one bounds check for them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn expect_bits(&mut self, width: u32) -> Outcome {
        if !self.is_careful() {
            self.bits.expect(width);
        }
        // So few take at most one more byte, which has its own check.
        if width <= 8 { Ok(()) } else { self.require(width.saturating_sub(self.bits.len.into()).div_ceil(8) as usize) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_bits(&mut self, lsb_first: bool, width: u32) -> Outcome<u128> {
        if SMALL && width <= 32 {
            self.take_narrow(lsb_first, width).map(u128::from)
        } else {
            self.take_wide(lsb_first, width)
        }
    }

    /// For a small build, where most fields then need no arithmetic on 128 bits.
    #[inline(never)]
    fn take_narrow(&mut self, lsb_first: bool, width: u32) -> Outcome<u32> {
        self.have_bits(width.into())?;
        let (mut value, mut done) = (0, 0);
        while done < width {
            let len = (width - done).min(8);
            let piece = u32::from(self.take_piece(lsb_first, len)? as u8);
            value = if lsb_first { value | piece << done } else { value << len | piece };
            done += len;
        }
        Ok(value)
    }

    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    fn take_wide(&mut self, lsb_first: bool, width: u32) -> Outcome<u128> {
        if self.is_careful() {
            self.have_bits(width.into())?;
        }
        let (mut value, mut done) = (0, 0);
        while done < width {
            let len = (width - done).min(PIECE);
            let piece = u128::from(self.take_piece(lsb_first, len)?);
            value = if lsb_first { value | piece << done } else { value << len | piece };
            done += len;
        }
        Ok(value)
    }

    /// Fails unless `width` bits follow. Returns how many bytes have to be taken for them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn have_bits(&self, width: u64) -> Outcome<usize> {
        let len = usize::try_from(width.saturating_sub(self.bits.len.into()).div_ceil(8)).unwrap_or(usize::MAX);
        if len <= self.rest().len() { Ok(len) } else { self.relocate(self.bit_mark(), Err(self.short(len))) }
    }

    /// The unread bits are the lowest of the word, or with `lsb_first` the highest, so reading does not move them.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    fn take_piece(&mut self, lsb_first: bool, width: u32) -> Outcome<Word> {
        let (mut head, mut have) = (0, 0);
        if u32::from(self.bits.len) < width {
            have = self.bits.len.into();
            let word = self.bits.word;
            head = if lsb_first { word >> 1 >> (Word::BITS - 1 - have) } else { lowest(word, have) << (width - have) };
            self.fetch(lsb_first, width)?;
        }
        let (BitCursor { word, len, .. }, rest) = (self.bits, width - have);
        self.bits.len = len - rest as u8;
        self.bits.pass(width.into());
        Ok(if lsb_first {
            head | lowest(word >> (Word::BITS - u32::from(len)), rest) << have
        } else {
            head | lowest(word >> self.bits.len, rest)
        })
    }

    /// Replaces the word, which has fewer than `width` unread bits, by at least the bytes that make those up.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    fn fetch(&mut self, lsb_first: bool, width: u32) -> Outcome {
        #[cfg(small)]
        let (len, word) = {
            debug_assert!(width <= 8);
            (8, Word::from(self.take_array::<1>()?[0]))
        };
        #[cfg(not(small))]
        let (len, word) = {
            let len = ((width.max(self.bits.ahead()) - u32::from(self.bits.len) - 1) / 8).min(7) + 1;
            let bytes = self.take(len as usize)?;
            (8 * len, if lsb_first { little_endian(bytes) } else { big_endian(bytes) })
        };
        self.bits.word = if lsb_first { word << (Word::BITS - len) } else { word };
        (self.bits.len, self.bits.lsb_first) = (len as u8, lsb_first);
        Ok(())
    }

    /// Reads an array, on a byte boundary or wherever the order lets it flow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_in<O: Order, const N: usize>(&mut self, _: O) -> Outcome<[u8; N]> {
        if const { O::LSB_FIRST.is_none() } {
            return self.take_array().copied();
        }
        let value = self.take_bits(O::LSB_FIRST == Some(true), 8 * N as u32)?;
        Ok(core::array::from_fn(|index| {
            (value >> (8 * if O::LSB_FIRST == Some(true) { index } else { N - 1 - index })) as u8
        }))
    }

    /// An Exp-Golomb code: zeros, a one, and as many more bits as there were zeros. `None` if it has more than 64 bits.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub(crate) fn take_golomb(&mut self) -> Outcome<Option<u64>> {
        #[cfg(not(small))]
        if !self.is_careful() {
            let Some(found) = golomb::find(self.bits, self.rest()) else { return Err(crate::error::Stop::now()) };
            self.take(found.taken.into())?;
            self.bits = BitCursor { word: found.last.into(), len: found.spare % 8, ..BitCursor::EMPTY };
            return Ok(Some(found.code.get()));
        }
        let mut zeros = 0;
        while self.take_piece(false, 1)? == 0 {
            zeros += 1;
            if zeros == 64 {
                return Ok(None);
            }
        }
        Ok(Some(1 << zeros | self.take_bits(false, zeros)? as u64))
    }

    /// Passes over padding, whatever it holds.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub(crate) fn skip_bits(&mut self, lsb_first: bool, width: u64) -> Outcome {
        let (start, len) = (self.bit_mark(), self.have_bits(width)?);
        if let Ok(width @ ..=PIECE) = u32::try_from(width) {
            self.take_bits(lsb_first, width)?;
        } else if len == 0 {
            self.bits.len -= width as u8;
            self.bits.pass(width);
        } else {
            let width = width - u64::from(self.bits.len);
            self.bits = BitCursor::EMPTY;
            self.take((width / 8) as usize)?;
            self.take_bits(lsb_first, (width % 8) as u32)?;
        }
        self.show_padding(start);
        Ok(())
    }

    /// Passes over the rest of the current byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip_fill(&mut self) {
        let start = self.bit_mark();
        self.bits = BitCursor { lsb_first: self.bits.lsb_first, ..BitCursor::EMPTY };
        self.show_padding(start);
    }

    /// Passes over the bits up to a whole number of bytes from `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn skip_fill_from(&mut self, start: BitMark) -> Outcome {
        self.skip_bits(self.bits.lsb_first, (self.bits.len.wrapping_sub(start.bits) % 8).into())
    }

    /// Tells the optimiser that no bits are unread, as none are before a type without `bits`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn start_bits(&mut self) {
        self.bits = BitCursor::EMPTY;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn bit_mark(&self) -> BitMark {
        BitMark { bytes: self.mark(), bits: self.bits.len }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_at_bit(&self, mark: BitMark) -> bool {
        self.bit_mark().offset() == mark.offset()
    }

    /// If `result` is an error at the byte of `start` that has no bit yet, gives it the exact position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn locate<T>(&self, start: BitMark, result: Outcome<T>) -> Outcome<T> {
        if let (Err(_), Some(report)) = (&result, self.mode.report()) {
            report.error.place_at_bit(start, false);
        }
        result
    }

    /// The same for an error further on in a value that has no parts to name.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn relocate<T>(&self, start: BitMark, result: Outcome<T>) -> Outcome<T> {
        if let (Err(_), Some(report)) = (&result, self.mode.report()) {
            report.error.place_at_bit(start, true);
        }
        result
    }

    /// As [`outline`](Self::outline), which by itself starts and ends on a byte boundary.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn outline_bits<T>(&mut self, body: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let mut bits = self.bits;
        let result = self.outline(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |input| {
                input.bits = bits;
                let result = body(input);
                bits = input.bits;
                result
            },
        );
        self.bits = bits;
        result
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn show_padding(&self, start: BitMark) {
        if M::TRACED && !self.is_at_bit(start) {
            self.show_bits(start, "padding", None);
        }
    }

    /// As [`show`](Self::show), to the bit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn show_bits(&self, start: BitMark, role: &'static str, value: Option<&dyn Debug>) {
        if M::TRACED {
            self.show_between(start.offset(), self.bit_mark().offset(), role, value);
        }
    }

    /// The same for the bits from `from` to `to` before here.
    pub(crate) fn show_earlier_bits(&self, from: u32, to: u32, role: &'static str, value: Option<&dyn Debug>) {
        let here = self.bit_mark().offset();
        self.show_between(here - u64::from(from), here - u64::from(to), role, value);
    }

    fn show_between(&self, start: u64, end: u64, role: &'static str, value: Option<&dyn Debug>) {
        let (bytes, lsb_first) = ((start / 8) as usize..end.div_ceil(8) as usize, self.bits.lsb_first);
        // A longer stretch is padding or text, and is shown as the bytes that it touches.
        let mut mask = [0; 18];
        let mask = mask.get_mut(..bytes.len()).filter(|_| start % 8 != 0 || end % 8 != 0).map(|mask| {
            for bit in start % 8..end - start / 8 * 8 {
                mask[bit as usize / 8] |= if lsb_first { 1 << (bit % 8) } else { 0x80 >> (bit % 8) };
            }
            &*mask
        });
        self.mode.show(Line { bytes, mask, lsb_first, role, value });
    }
}
