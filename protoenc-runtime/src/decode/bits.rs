//! Reading bits. Their bytes are taken from the input a word at a time where that is sure to be right, and otherwise
//! as they are needed.

use core::fmt::Debug;

use super::{Input, Line, Mode};
use crate::error::Outcome;
use crate::layout::{BitCursor, BitMark, Order, PIECE, Word, lowest};

impl<M: Mode> Input<'_, M> {
    /// Says that the next `width` bits are all read as bits. This is the one bounds check for them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn expect_bits(&mut self, width: u32) -> Outcome {
        let len = width.saturating_sub(self.bits.len.into()).div_ceil(8);
        #[cfg(not(small))]
        if !self.is_careful() {
            self.bits.ahead = self.bits.ahead.max(len);
        }
        self.require(len as usize)
    }

    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub(crate) fn take_bits(&mut self, lsb_first: bool, width: u32) -> Outcome<u128> {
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
        if u32::from(self.bits.len) < width {
            self.fetch(lsb_first, (width - u32::from(self.bits.len)).div_ceil(8))?;
        }
        let BitCursor { word, len, .. } = self.bits;
        self.bits.len = len - width as u8;
        Ok(lowest(word >> if lsb_first { Word::BITS - u32::from(len) } else { self.bits.len.into() }, width))
    }

    /// Takes at least `len` bytes into the word.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    fn fetch(&mut self, lsb_first: bool, len: u32) -> Outcome {
        #[cfg(not(small))]
        let len = {
            let len = len.max(self.bits.ahead.min((Word::BITS - u32::from(self.bits.len)) / 8));
            self.bits.ahead = self.bits.ahead.saturating_sub(len);
            len
        };
        let mut bytes = [0; size_of::<Word>()];
        match self.take((len as usize).min(bytes.len()))? {
            // This saves a call where the length is not a constant.
            &[byte] => bytes[0] = byte,
            taken => bytes[..taken.len()].copy_from_slice(taken),
        }
        let (bits, shift) = (&mut self.bits, 8 * len);
        bits.word = if lsb_first {
            bits.word.checked_shr(shift).unwrap_or(0) | Word::from_le_bytes(bytes) << (Word::BITS - shift)
        } else {
            bits.word.checked_shl(shift).unwrap_or(0) | Word::from_be_bytes(bytes) >> (Word::BITS - shift)
        };
        (bits.len, bits.lsb_first) = (bits.len + shift as u8, lsb_first);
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

    /// Passes over zeros from the top, and the one that ends them. Returns how many, or gives up once `most` are passed.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub(crate) fn take_unary(&mut self, most: u32) -> Outcome<u32> {
        let mut zeros = 0;
        while zeros <= most {
            if self.bits.len == 0 {
                self.fetch(false, 1)?;
            }
            let len = u32::from(self.bits.len);
            let found = (self.bits.word << (Word::BITS - len)).leading_zeros();
            if found < len {
                self.bits.len -= found as u8 + 1;
                return Ok(zeros + found);
            }
            (zeros, self.bits.len) = (zeros + len, 0);
        }
        Ok(zeros)
    }

    /// Passes over padding, whatever it holds.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub(crate) fn skip_bits(&mut self, lsb_first: bool, width: u64) -> Outcome {
        let (start, len) = (self.bit_mark(), self.have_bits(width)?);
        if let Ok(width @ ..=PIECE) = u32::try_from(width) {
            self.take_bits(lsb_first, width)?;
        } else if len == 0 {
            self.bits.len -= width as u8;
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
