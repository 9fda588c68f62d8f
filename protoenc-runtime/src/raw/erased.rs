//! A `dyn Fn` that is stored inline, so that a list can remember how to read its elements without allocating.

use core::marker::PhantomData;
use core::mem::{MaybeUninit, transmute_copy};

use super::Number;

type Storage<const WORDS: usize> = MaybeUninit<[u64; WORDS]>;

/// Initialises its last argument if it returns `Some`. That way the unread bytes come back in registers.
type Call<S, const WORDS: usize> = for<'r> unsafe fn(&Storage<WORDS>, &'r [u8], usize, &mut S, *mut ()) -> Rest<'r>;
type Rest<'r> = Option<&'r [u8]>;

/// Unread bytes that live for some `'de: 'a`, and the function that takes an element off them: a
/// `dyn Fn(&'de [u8], usize, &mut S) -> Option<(T, &'de [u8])> + Copy + Send + Sync + 'a`.
///
/// Invariants:
/// - `storage` starts with a value of the type that `call` was instantiated with. That type is `Copy`, so the bytes may
///   be duplicated and forgotten; `Send + Sync`, as the fields make this struct; and it outlives `'a`.
/// - `rest` lives for that function's `'de`, since it is only ever what `new` got or what the function returned.
/// - If there is no `call`, `T` is a primitive number and `storage` starts with a word: 1 to reverse its bytes, else 0.
pub(crate) struct Erased<'a, T, S, const WORDS: usize> {
    rest: &'a [u8],
    storage: Storage<WORDS>,
    call: Option<Call<S, WORDS>>,
    yields: PhantomData<fn() -> T>,
}

impl<T, S, const WORDS: usize> Clone for Erased<'_, T, S, WORDS> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, S, const WORDS: usize> Copy for Erased<'_, T, S, WORDS> {}

impl<'a, T, S, const WORDS: usize> Erased<'a, T, S, WORDS> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new<'de: 'a, F>(rest: &'de [u8], function: F) -> Self
    where
        F: Fn(&'de [u8], usize, &mut S) -> Option<(T, &'de [u8])> + Copy + Send + Sync + 'a,
    {
        const {
            assert!(
                size_of::<F>() <= size_of::<Storage<WORDS>>(),
                "a `List` or a `Lazy` keeps at most 32 bytes of context: pass a reference, or `ctx = ()` if its \
                 elements need none"
            );
        }
        let mut storage = Storage::uninit();
        // SAFETY: the function fits, as asserted, and the write needs no alignment.
        unsafe { storage.as_mut_ptr().cast::<F>().write_unaligned(function) };
        Self { rest, storage, call: Some(call::<F, T, S, WORDS>), yields: PhantomData }
    }

    /// Plain numbers need no function, so a loop over them never makes a call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn numbers<K>(rest: &'a [u8], number: Number<T, K>, codec: K) -> Self {
        const { assert!(WORDS > 0) };
        let mut storage = Storage::uninit();
        // SAFETY: the storage has at least one word, as asserted.
        unsafe { storage.as_mut_ptr().cast::<u64>().write(number.swaps(codec).into()) };
        Self { rest, storage, call: None, yields: PhantomData }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Takes the element with this index off the unread bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take(&mut self, index: usize, state: &mut S) -> Option<T> {
        // The call gets the address of a copy, so that `self` can stay in registers. Where the optimiser has seen
        // `new`, it then knows the function and inlines it.
        let storage = self.storage;
        let mut lent = Lent { rest: self.rest, storage: &storage, call: self.call, yields: PhantomData };
        let item = lent.take(index, state);
        self.rest = lent.rest;
        item
    }

    /// For a loop that is all in one function, and so needs no copy for each element.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn lend(&self) -> Lent<'_, 'a, T, S, WORDS> {
        Lent { rest: self.rest, storage: &self.storage, call: self.call, yields: PhantomData }
    }
}

/// An [`Erased`] that borrows its storage. It has the same invariants.
pub(crate) struct Lent<'s, 'a, T, S, const WORDS: usize> {
    rest: &'a [u8],
    storage: &'s Storage<WORDS>,
    call: Option<Call<S, WORDS>>,
    yields: PhantomData<fn() -> T>,
}

impl<T, S, const WORDS: usize> Lent<'_, '_, T, S, WORDS> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take(&mut self, index: usize, state: &mut S) -> Option<T> {
        let Some(call) = self.call else { return self.take_number() };
        let mut item = MaybeUninit::<T>::uninit();
        // SAFETY: `new` paired this storage with this function, whose `T` differs from ours at most by outliving it.
        // `rest` lives for its `'de`, by the invariant, and that outlives the list, whose lifetime the result gets.
        self.rest = unsafe { call(self.storage, self.rest, index, state, item.as_mut_ptr().cast()) }?;
        // SAFETY: it returned `Some`.
        Some(unsafe { item.assume_init() })
    }

    /// Only for a value without a `call`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_number(&mut self) -> Option<T> {
        macro_rules! through {
            ($($int:ty),*) => {$(
                if const { size_of::<T>() == size_of::<$int>() } {
                    let (bytes, rest) = self.rest.split_first_chunk()?;
                    // SAFETY: without a `call`, the storage starts with a word.
                    let swaps = unsafe { self.storage.as_ptr().cast::<u64>().read() } != 0;
                    let bits = <$int>::from_ne_bytes(*bytes);
                    self.rest = rest;
                    // SAFETY: without a `call`, `T` is a primitive, for which every bit pattern of its size is a value.
                    return Some(unsafe { transmute_copy(&if swaps { bits.swap_bytes() } else { bits }) });
                }
            )*};
        }
        through!(u8, u16, u32, u64, u128);
        None
    }
}

/// # Safety
///
/// `storage` starts with a live `F`, `rest` lives for `'de`, `'de` outlives `'r`, and `item` is valid for writing a `T`.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn call<'de, 'r, F, T, S, const WORDS: usize>(
    storage: &Storage<WORDS>,
    rest: &'r [u8],
    index: usize,
    state: &mut S,
    item: *mut (),
) -> Rest<'r>
where
    F: Fn(&'de [u8], usize, &mut S) -> Option<(T, &'de [u8])> + Copy,
{
    let stored = storage.as_ptr().cast::<F>();
    let copy;
    // By reference, the function loads only what it uses.
    let function = if const { align_of::<F>() <= align_of::<u64>() } {
        // SAFETY: the caller's promise, and the storage is aligned for `F`, which is `Copy` and so has no cell to change.
        unsafe { &*stored }
    } else {
        // SAFETY: the caller's promise; `F` is `Copy`, so reading leaves the original valid.
        copy = unsafe { stored.read_unaligned() };
        &copy
    };
    // SAFETY: the caller promises that these bytes live for `'de`.
    let (value, rest) = function(unsafe { &*core::ptr::from_ref(rest) }, index, state)?;
    // SAFETY: the caller's promise.
    unsafe { item.cast::<T>().write(value) };
    // SAFETY: these bytes live for `'de`, which outlives `'r`.
    Some(unsafe { &*core::ptr::from_ref(rest) })
}
