//! [`Mirror`] for the types that hold others.

use std::hash::Hash;

use crate::mirror::{Decoded, Mirror, Value};
use crate::prelude::*;

fn build_all<T: Mirror>(value: &Value, decoded: &Decoded) -> Option<Vec<T>> {
    value.items().iter().map(|item| T::build(item, decoded)).collect()
}

fn collect<T: Mirror, C: FromIterator<T>>(value: &Value, decoded: &Decoded) -> Option<C> {
    build_all(value, decoded).map(C::from_iter)
}

fn reflect_all<'a, T: Mirror>(items: impl IntoIterator<Item = &'a T>, decoded: &mut Decoded) -> Value {
    Value::List(items.into_iter().map(|item| item.reflect(decoded)).collect())
}

fn reflect_entries<'a, K: Mirror + Ord, V: Mirror>(
    entries: impl IntoIterator<Item = (&'a K, &'a V)>,
    decoded: &mut Decoded,
) -> Value {
    let entry = |(key, value): (&K, &V)| Value::Fields(0, vec![key.reflect(decoded), value.reflect(decoded)]);
    Value::List(BTreeMap::from_iter(entries).into_iter().map(entry).collect())
}

/// A ring whose elements lie in two pieces, if it has more than one.
fn wrapped_around<T>(mut items: Vec<T>) -> VecDeque<T> {
    let mut ring = VecDeque::with_capacity(items.len());
    ring.extend(items.split_off(items.len() / 2));
    items.into_iter().rev().for_each(|item| ring.push_front(item));
    ring
}

/// Implements [`Mirror`], given the two conversions.
macro_rules! holders {
    ($([$($generics:tt)*] $type:ty: |$value:ident, $decoded:ident| $build:expr, |$this:ident| $reflect:expr;)*) => {$(
        impl<$($generics)*> Mirror for $type {
            fn build($value: &Value, $decoded: &Decoded) -> Option<Self> {
                $build
            }

            fn reflect(&self, $decoded: &mut Decoded) -> Value {
                let $this = self;
                $reflect
            }
        }
    )*};
}

holders! {
    [T: Mirror] Box<T>: |value, decoded| T::build(value, decoded).map(Self::new), |this| T::reflect(this, decoded);
    [T: Mirror] Arc<T>: |value, decoded| T::build(value, decoded).map(Self::new), |this| T::reflect(this, decoded);
    [T: Mirror] Vec<T>: |value, decoded| build_all(value, decoded), |this| reflect_all(this, decoded);
    [T: Mirror] Box<[T]>: |value, decoded| build_all(value, decoded).map(Vec::into), |this| reflect_all(this, decoded);
    [T: Mirror, const N: usize] [T; N]:
        |value, decoded| build_all(value, decoded)?.try_into().ok(), |this| reflect_all(this, decoded);
    [T: Mirror] Wrapped<T>: |value, decoded| T::build(value, decoded).map(Self), |this| this.0.reflect(decoded);
    [T: Mirror] VecDeque<T>: |value, decoded| build_all(value, decoded).map(wrapped_around), |this| reflect_all(this, decoded);
    [T: Mirror] heapless::Vec<T, 6>: |value, decoded| collect(value, decoded), |this| reflect_all(this, decoded);
    [T: Mirror] ArrayVec<T, 6>: |value, decoded| collect(value, decoded), |this| reflect_all(this, decoded);
    [T: Mirror] SmallVec<[T; 2]>: |value, decoded| collect(value, decoded), |this| reflect_all(this, decoded);
    [T: Mirror + Ord] BTreeSet<T>: |value, decoded| collect::<T, _>(value, decoded), |this| reflect_all(this, decoded);
    [T: Mirror + Ord + Hash] HashSet<T, Colliding>:
        |value, decoded| collect::<T, Self>(value, decoded).filter(|set| set.iter().is_sorted()),
        |this| reflect_all(BTreeSet::from_iter(this), decoded);
    [K: Mirror + Ord, V: Mirror] BTreeMap<K, V>:
        |value, decoded| collect::<(K, V), _>(value, decoded), |this| reflect_entries(this, decoded);
    [K: Mirror + Ord + Hash, V: Mirror] HashMap<K, V, Colliding>:
        |value, decoded| collect::<(K, V), Self>(value, decoded).filter(|map| map.keys().is_sorted()),
        |this| reflect_entries(this, decoded);
    [K: Mirror, V: Mirror] (K, V):
        |value, decoded| K::build(value.key(), decoded).zip(V::build(&value.fields().1[1], decoded)),
        |this| Value::Fields(0, vec![this.0.reflect(decoded), this.1.reflect(decoded)]);
    [T: Mirror] Option<T>:
        |value, decoded| value.inner().map_or(Some(None), |inner| T::build(inner, decoded).map(Some)),
        |this| Value::Option(this.as_ref().map(|inner| inner.reflect(decoded).into()));
}

impl<T: Mirror> Mirror for List<'static, T> {
    fn build(value: &Value, decoded: &Decoded) -> Option<Self> {
        decoded.find(value).or_else(|| Some(List::new(build_all(value, decoded)?.leak())))
    }

    fn reflect(&self, decoded: &mut Decoded) -> Value {
        let items = Vec::from_iter(self.iter());
        assert_eq!(items.len(), self.len());
        let value = reflect_all(&items, decoded);
        decoded.keep(self, value)
    }
}

impl<T: Mirror> Mirror for Lazy<'static, T> {
    fn build(value: &Value, decoded: &Decoded) -> Option<Self> {
        decoded.find(value).or_else(|| Some(Lazy::new(build_all(value, decoded)?.leak())))
    }

    fn reflect(&self, decoded: &mut Decoded) -> Value {
        let mut results = self.iter();
        let Ok(items) = results.by_ref().collect::<Result<Vec<_>, _>>() else {
            assert!(results.next().is_none(), "a `Lazy` goes on after an error");
            return Value::Broken;
        };
        let value = reflect_all(&items, decoded);
        decoded.keep(self, value)
    }
}

/// Tells the decoder that no more bytes will come.
#[derive(WireDecode)]
#[wire(big)]
struct Whole<T>(#[wire(pad = LEAD, len = u32)] T);

impl<T: Mirror + WireEncode<Context = ()>> Mirror for Encoded<T>
where
    Whole<T>: WireDecode<'static, Context = ()>,
{
    fn build(value: &Value, decoded: &Decoded) -> Option<Self> {
        decoded.find(value).or_else(|| Self::new(&T::build(value, decoded)?).ok())
    }

    fn reflect(&self, decoded: &mut Decoded) -> Value {
        let whole = [&[0; LEAD][..], &(self.as_bytes().len() as u32).to_be_bytes(), self.as_bytes()].concat();
        let value = Whole::<T>::decode_exact(whole.leak()).unwrap().0.reflect(decoded);
        decoded.keep(self, value)
    }
}

/// Bytes before a [`Whole`]. They pay for the elements without bytes that the rest of its own message paid for.
const LEAD: usize = 1024;
