//! Writing bits. They gather in a word, which is stored when it is full, or reaches a byte boundary that bytes may follow.

use super::{Encode, Output, Pass, Sizing};
use crate::error::Outcome;
use crate::layout::{BitCursor, BitMark, Order, PIECE, SMALL, Word, lowest};

impl<P: Pass> Output<'_, P> {
    /// Says that the next `width` bits are all written as bits, so that the byte boundaries among them need no store.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn expect_bits(&mut self, width: u32) -> Outcome {
        if !P::SIZES {
            self.state.bits.expect(width);
        }
        Ok(())
    }

    /// Writes the lowest `width` bits of `value`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_bits(&mut self, lsb_first: bool, value: u128, width: u32) -> Outcome {
        if SMALL && width <= 32 {
            self.put_narrow(lsb_first, value as u32, width)
        } else {
            self.put_wide(lsb_first, value, width)
        }
    }

    /// For a small build, where the arguments of most fields then fit into registers.
    #[inline(never)]
    fn put_narrow(&mut self, lsb_first: bool, value: u32, width: u32) -> Outcome {
        let mut left = width;
        while left > 0 {
            let len = left.min(8);
            self.put_piece(
                lsb_first,
                ((value >> if lsb_first { width - left } else { left - len }) as u8).into(),
                len,
            )?;
            left -= len;
        }
        Ok(())
    }

    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    fn put_wide(&mut self, lsb_first: bool, value: u128, width: u32) -> Outcome {
        let mut left = width;
        while left > 0 {
            let len = left.min(PIECE);
            self.put_piece(lsb_first, (value >> if lsb_first { width - left } else { left - len }) as Word, len)?;
            left -= len;
        }
        Ok(())
    }

    /// Writes an Exp-Golomb code after a zero for each of its bits but the first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_golomb(&mut self, code: u64) -> Outcome {
        // Nothing is expected beyond its first bit. Saying so keeps that a constant.
        self.state.bits.pass(u64::MAX);
        self.put_bits(false, code.into(), 2 * (code | 1).ilog2() + 1)
    }

    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    fn put_piece(&mut self, lsb_first: bool, value: Word, width: u32) -> Outcome {
        if self.sizes() {
            return self.add_bits(width.into());
        }
        self.state.bits.pass(width.into());
        let (mut value, mut width, room) = (lowest(value, width), width, Word::BITS - u32::from(self.state.bits.len));
        if width > room && SMALL {
            self.store_bits()?;
        } else if width >= room && !SMALL {
            // The value is split, so that the word is stored whole.
            let BitCursor { word, len, .. } = self.state.bits;
            width -= room;
            if lsb_first {
                self.put_array((lowest(word, len.into()) | value << len).to_le_bytes())?;
                value >>= room;
            } else {
                self.put_array((word << room | value >> width).to_be_bytes())?;
            }
            (self.state.bits.word, self.state.bits.len) = (0, 0);
        }
        let bits = &mut self.state.bits;
        bits.word =
            if lsb_first { lowest(bits.word, bits.len.into()) | value << bits.len } else { bits.word << width | value };
        (bits.len, bits.lsb_first) = (bits.len + width as u8, lsb_first);
        if bits.len % 8 == 0 && bits.ahead() == 0 { self.store_bits() } else { Ok(()) }
    }

    /// Stores the whole bytes among the gathered bits.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub(crate) fn store_bits(&mut self) -> Outcome {
        let BitCursor { word, len, lsb_first, .. } = self.state.bits;
        let bytes = if lsb_first { word.to_le_bytes() } else { word.rotate_right(len.into()).to_be_bytes() };
        if lsb_first {
            self.state.bits.word = word.wrapping_shr((len & !7).into());
        }
        self.state.bits.len = len % 8;
        match bytes.get(..usize::from(len / 8)).unwrap_or_default() {
            // This saves a call where the length is not a constant.
            &[byte] => self.put_array([byte]),
            whole => self.put_block(whole),
        }
    }

    /// Adds to the size, in the size pass.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add_bits(&mut self, width: u64) -> Outcome {
        let len = width.saturating_add(self.state.bits.len.into());
        self.state.bits.len = (len % 8) as u8;
        self.add_small(usize::try_from(len / 8).unwrap_or(usize::MAX))
    }

    /// Writes an array, on a byte boundary or wherever the order lets it flow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_in<O: Order, const N: usize>(&mut self, _: O, bytes: [u8; N]) -> Outcome {
        if const { O::LSB_FIRST.is_none() } {
            self.put_array(bytes)
        } else {
            self.put_flowing(O::LSB_FIRST == Some(true), &bytes)
        }
    }

    /// Writes bytes from wherever the bits have got to.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub(crate) fn put_flowing(&mut self, lsb_first: bool, bytes: &[u8]) -> Outcome {
        if self.state.bits.len == 0 {
            self.state.bits.pass(8 * bytes.len() as u64);
            return self.put_block(bytes);
        }
        bytes.iter().try_for_each(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |byte| self.put_piece(lsb_first, (*byte).into(), 8),
        )
    }

    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub(crate) fn put_zero_bits(&mut self, lsb_first: bool, width: u64) -> Outcome {
        if self.sizes() {
            return self.add_bits(width);
        }
        if !SMALL && width <= PIECE.into() {
            return self.put_bits(lsb_first, 0, width as u32);
        }
        let head = width.min(self.spare_bits().into());
        self.put_bits(lsb_first, 0, head as u32)?;
        if !SMALL {
            self.store_bits()?;
            self.state.bits.pass((width - head) & !7);
        }
        self.put_zeros(usize::try_from((width - head) / 8).unwrap_or(usize::MAX))?;
        self.put_bits(lsb_first, 0, ((width - head) % 8) as u32)
    }

    /// How many bits are missing from the current byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn spare_bits(&self) -> u8 {
        self.state.bits.len.wrapping_neg() % 8
    }

    /// Whether all that has been written is stored, and what comes next will be stored at once.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_settled(&self) -> bool {
        self.state.bits.len == 0 && self.state.bits.ahead() == 0
    }

    /// Writes a value that is all of something in whole bytes, and the zeros that fill its last.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write_filled<T: Encode<K, C> + ?Sized, K, C>(&mut self, value: &T, codec: K, ctx: C) -> Outcome {
        value.write(codec, ctx, self)?;
        if const { T::FLOW.needs_fill() } { self.fill_byte() } else { Ok(()) }
    }

    /// Writes zeros up to the next byte boundary.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill_byte(&mut self) -> Outcome {
        self.fill_from(BitMark { bytes: 0, bits: 0 })
    }

    /// Writes zeros up to a whole number of bytes from `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fill_from(&mut self, start: BitMark) -> Outcome {
        let bits = self.state.bits;
        self.put_bits(bits.lsb_first, 0, (start.bits.wrapping_sub(bits.len) % 8).into())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn bit_mark(&self) -> BitMark {
        BitMark { bytes: self.mark(), bits: self.state.bits.len }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bits_since(&self, start: BitMark) -> u64 {
        let bytes = (self.mark() - start.bytes) as u64;
        bytes.saturating_mul(8).saturating_add(self.state.bits.len.into()) - u64::from(start.bits)
    }

    /// The same since a mark on a byte boundary.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn bits_from(&self, mark: usize) -> u64 {
        self.bits_since(BitMark { bytes: mark, bits: 0 })
    }

    /// Tells the optimiser that no bits are waiting, as none are before a type without `bits`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn start_bits(&mut self) {
        self.state.bits = BitCursor::EMPTY;
    }

    /// Sets the lowest `width` bits of `value` among the zeros that were written from `gap` on.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub(crate) fn fill_bits(&mut self, gap: BitMark, lsb_first: bool, value: u128, width: u32) -> Outcome {
        if self.sizes() {
            return Ok(());
        }
        self.store_bits()?;
        let (mut index, mut used, mut left) = (gap.bytes + usize::from(gap.bits / 8), u32::from(gap.bits % 8), width);
        while left > 0 {
            let len = left.min(8 - used);
            let own = lowest((value >> if lsb_first { width - left } else { left - len }) as Word, len);
            let (byte, bits) = (own << if lsb_first { used } else { 8 - used - len }, &mut self.state.bits);
            match self.window.written().get_mut(index) {
                Some(stored) => *stored |= byte as u8,
                None => bits.word |= if lsb_first { byte } else { byte >> (8 - bits.len) },
            }
            (index, used, left) = (index + 1, 0, left - len);
        }
        Ok(())
    }

    /// As [`measure`](Self::measure), in bits, for what starts after `before` bits from a byte boundary.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn measure_bits(&mut self, before: u64, body: impl FnOnce(&mut Output<'_, Sizing>) -> Outcome) -> Outcome<u64> {
        let mut width = 0;
        self.measure(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |out| {
                out.state.bits.len = (before % 8) as u8;
                let start = out.bit_mark();
                body(out).map(|()| width = out.bits_since(start))
            },
        )?;
        Ok(width)
    }

    /// As [`outline`](Self::outline), which by itself starts and ends on a byte boundary.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn outline_bits(&mut self, body: impl FnOnce(&mut Output<'_, P>) -> Outcome) -> Outcome {
        let mut bits = self.state.bits;
        self.outline(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |out| {
                out.state.bits = bits;
                body(out).map(|()| bits = out.state.bits)
            },
        )?;
        self.state.bits = bits;
        Ok(())
    }
}
