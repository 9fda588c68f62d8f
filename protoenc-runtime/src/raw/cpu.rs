//! All that depends on the kind of processor, apart from the SSE2 in `vector.rs`.

/// Whether the processor has a byte shuffle, if it has been asked. Invariant: on x86-64 it is `Some(true)` only if the
/// processor has SSSE3.
#[derive(Clone, Copy)]
pub(super) struct Shuffles(Option<bool>);

impl Shuffles {
    pub(super) const AT_COMPILE_TIME: Self = Self(if cfg!(target_feature = "ssse3") { Some(true) } else { None });

    #[inline]
    pub(super) fn are_lacking(self) -> bool {
        self.0 == Some(false)
    }
}

#[cfg(all(feature = "std", target_arch = "x86_64", target_feature = "sse2", not(small), not(miri)))]
mod x86 {
    use core::arch::x86_64::__m128i;
    use core::mem::transmute;

    use super::Shuffles;

    impl Shuffles {
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub(in crate::raw) fn detect() -> Self {
            Self(Some(std::is_x86_feature_detected!("ssse3")))
        }

        /// For each of `indexes`, which are below 16, that byte of `words`.
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub(in crate::raw) fn shuffle(self, words: [u64; 2], indexes: [u8; 16]) -> Option<[u8; 16]> {
            #[cold]
            #[inline(never)]
            fn slowly(bytes: __m128i, indexes: u128) -> [u8; 16] {
                // SAFETY: a vector is 16 initialised bytes, and every bit pattern is an array of bytes.
                let bytes = unsafe { transmute::<__m128i, [u8; 16]>(bytes) };
                indexes.to_le_bytes().map(|index| bytes[usize::from(index % 16)])
            }
            let has_ssse3 = self.0?;
            // SAFETY: both types are 16 bytes without padding, and every bit pattern is a vector.
            let mut bytes = unsafe { transmute::<[u64; 2], __m128i>(words) };
            if !has_ssse3 {
                // With one load for both cases, the usual one keeps the code that it has alone.
                return Some(slowly(bytes, u128::from_le_bytes(indexes)));
            }
            // SAFETY: as above.
            let indexes = unsafe { transmute::<[u8; 16], __m128i>(indexes) };
            if cfg!(target_feature = "ssse3") {
                // SAFETY: the intrinsic needs SSSE3, for which all of the program is compiled.
                bytes = unsafe { core::arch::x86_64::_mm_shuffle_epi8(bytes, indexes) };
            } else {
                // The intrinsic could not be inlined into code that is compiled without SSSE3.
                // SAFETY:
                // - The instruction needs SSSE3, which the invariant gives. The block is not `pure`, so it cannot be
                //   moved above the test of `has_ssse3`.
                // - It changes only the register that is declared, and touches neither memory nor the stack.
                unsafe {
                    core::arch::asm!("pshufb {}, {}", inout(xmm_reg) bytes, in(xmm_reg) indexes, options(nomem, nostack));
                }
            }
            // SAFETY: a vector is 16 initialised bytes, and every bit pattern is an array of bytes.
            Some(unsafe { transmute::<__m128i, [u8; 16]>(bytes) })
        }
    }

    /// Runs a loop over `len` bytes. If it is inlined, it is compiled a second time for AVX2, which takes 32 at once.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn widest(len: usize, body: impl FnOnce()) {
        #[target_feature(enable = "avx2")]
        unsafe fn avx2(body: impl FnOnce()) {
            body();
        }
        // Fewer bytes do not repay the call.
        if len >= 128 && std::is_x86_feature_detected!("avx2") {
            // SAFETY: the function's only condition is that the processor has AVX2, which has just been detected.
            return unsafe { avx2(body) };
        }
        body();
    }
}

#[cfg(not(all(feature = "std", target_arch = "x86_64", target_feature = "sse2", not(small), not(miri))))]
mod portable {
    impl super::Shuffles {
        #[inline]
        pub(in crate::raw) fn detect() -> Self {
            Self::AT_COMPILE_TIME
        }

        #[inline]
        pub(in crate::raw) fn shuffle(self, _: [u64; 2], _: [u8; 16]) -> Option<[u8; 16]> {
            let _ = self.0;
            None
        }
    }

    /// Runs a loop.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn widest(_: usize, body: impl FnOnce()) {
        body();
    }
}

#[cfg(not(all(feature = "std", target_arch = "x86_64", target_feature = "sse2", not(small), not(miri))))]
pub use portable::widest;
#[cfg(all(feature = "std", target_arch = "x86_64", target_feature = "sse2", not(small), not(miri)))]
pub use x86::widest;

/// An address near the top of the stack, which falls as calls nest.
///
/// It comes from the register on the targets that have AddressSanitizer's fake stack, which moves locals to the heap.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn stack_position() -> usize {
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_pointer_width = "64", not(miri)))]
    {
        #[cfg(target_arch = "x86_64")]
        macro_rules! copy_stack_pointer(() => ("mov {}, rsp"));
        #[cfg(target_arch = "aarch64")]
        macro_rules! copy_stack_pointer(() => ("mov {}, sp"));
        let position;
        // SAFETY: the instruction copies one register to the declared one, and has no other effect. `pure` lets the
        // compiler drop it or reuse its result; that result is only ever compared, so any value is harmless.
        unsafe { core::arch::asm!(copy_stack_pointer!(), out(reg) position, options(pure, nomem, preserves_flags)) };
        position
    }
    #[cfg(not(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_pointer_width = "64", not(miri))))]
    {
        // Miri's addresses say nothing about depth.
        let local = 0u8;
        if cfg!(miri) { 0 } else { (&raw const local).addr() }
    }
}
