//! A `dyn Fn` that is stored inline, so that a list can remember how to read its elements without allocating.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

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
pub(crate) struct Erased<'a, T, S, const WORDS: usize> {
    rest: &'a [u8],
    storage: Storage<WORDS>,
    call: Call<S, WORDS>,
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
        Self { rest, storage, call: call::<F, T, S, WORDS>, yields: PhantomData }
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
        let (storage, mut item) = (self.storage, MaybeUninit::<T>::uninit());
        // SAFETY: `new` paired this storage with this function, whose `T` differs from ours at most by outliving it.
        // `rest` lives for its `'de`, by the invariant.
        self.rest = unsafe { (self.call)(&storage, self.rest, index, state, item.as_mut_ptr().cast()) }?;
        // SAFETY: it returned `Some`.
        Some(unsafe { item.assume_init() })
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
    // SAFETY: the caller's promise; `F` is `Copy`, so reading leaves the original valid.
    let function = unsafe { storage.as_ptr().cast::<F>().read_unaligned() };
    // SAFETY: the caller promises that these bytes live for `'de`.
    let (value, rest) = function(unsafe { &*core::ptr::from_ref(rest) }, index, state)?;
    // SAFETY: the caller's promise.
    unsafe { item.cast::<T>().write(value) };
    // SAFETY: these bytes live for `'de`, which outlives `'r`.
    Some(unsafe { &*core::ptr::from_ref(rest) })
}
