//! Type, const and lifetime parameters, and aliases.

use std::marker::PhantomData;

use protoenc::{Iter, List};

use crate::support::*;

#[test]
fn one_layout_takes_every_kind_of_list() {
    layouts! { #[wire(big)] struct Row<V>(#[wire(count = u16, each(len = i8, null = -1))] V); }
    let (cells, bytes) = ([Some("a"), None], b"\0\x02\x01a\xff");
    both(Row(cells), bytes);
    both(Row(cells.to_vec()), bytes);
    both(Row(List::new(&cells)), bytes);
    both(Row(Box::<[_]>::from([Some(b"a".to_vec()), None])), bytes);
    writes(Row(&cells[..]), bytes);
    writes(Row(Iter(cells.iter())), bytes);
    writes(Row(Iter(cells.into_iter().filter(|_| true))), bytes);
}

#[test]
fn a_parameter_takes_the_order_of_the_type_that_holds_it() {
    layouts! {
        #[wire(big, tag_type = u8)] enum Either<L, R = u8> { Left(L), Right(#[wire(len = u8)] R) }
        #[wire(little)] struct Little<T>(T);
    }
    both(Either::<u16>::Left(1), &[0, 0, 1]);
    both(Either::<u8, _>::Right(Little([1_u16, 2])), &[1, 4, 1, 0, 2, 0]);
    both(Either::<u8, _>::Right("ab"), b"\x01\x02ab");
}

#[test]
fn const_parameters_reach_attributes_and_fixed_len() {
    layouts! { struct Sized<const N: usize>([u8; N], #[wire(pad = N, nul_padded = 2 * N)] String); }
    both(Sized([1, 2], "a".into()), b"\x01\x02\0\0a\0\0\0");
    both(Sized([], String::new()), b"");
    assert_eq!(Sized::<3>::FIXED_LEN, Some(12));
}

#[test]
fn associated_types_where_clauses_and_markers() {
    trait Protocol {
        type Id;
        const MAGIC: &'static [u8];
    }
    #[derive(Clone, Debug, PartialEq)]
    struct Mine;
    impl Protocol for Mine {
        type Id = u16;
        const MAGIC: &'static [u8] = b"my";
    }
    layouts! {
        #[wire(big, magic = P::MAGIC)]
        struct Header<'a, 'b, P>(P::Id, PhantomData<P>, #[wire(cstr)] &'a str, #[wire(cstr)] &'b [u8]) where P: Protocol;
    }
    both(Header::<Mine>(1, PhantomData, "a", b"b"), b"my\0\x01a\0b\0");
}

#[test]
fn bound_replaces_the_inferred_bounds() {
    layouts! {
        #[wire(len = u8, bound(encode(T: WireEncode<Context = ()>), decode(T: for<'x> WireDecode<'x, Context = ()>)))]
        struct Framed<T>(T);
    }
    both(Framed(Framed(true)), &[2, 1, 1]);
}

#[test]
fn layouts_follow_the_type_and_not_its_spelling() {
    #[allow(non_camel_case_types)]
    type u32 = u16;
    type Vec = [u8; 2];
    type Maybe = Option<String>;
    layouts! { #[wire(big)] struct Aliased(u32, Vec, #[wire(len = i8, null = -1)] Maybe); }
    both(Aliased(1, [2, 3], None), &[0, 1, 2, 3, 0xff]);
}

#[test]
fn each_on_a_type_yields_to_a_fields_own_layout() {
    layouts! {
        #[wire(big, each(len = u8, decimal))]
        struct Text<T>(u32, T, #[wire(repr = u16)] u8, #[wire(skip)] u8);
    }
    both(Text(12, -3_i8, 4, 0), b"\x0212\x02-3\0\x04");
}

#[test]
fn a_written_bound_need_not_name_the_context() {
    layouts! {
        #[wire(big, bound(encode(T: WireEncode), decode(T: WireDecode<'de>)))]
        struct Pair<T>(T, #[wire(count = u8)] Vec<T>);
        #[wire(ctx = bool, bound(encode(T: WireEncode), decode(T: WireDecode<'de>)))]
        struct Flagged<T>(#[wire(len = u8)] T);
        #[wire(ctx = bool)]
        struct Maybe(#[wire(when = ctx)] u8);
    }
    both(Pair(1_u8, vec![2]), b"\x01\x01\x02");
    both_with(true, Flagged(7_u8), b"\x01\x07");
    both_with(true, Flagged(Maybe(7)), b"\x01\x07");
}

#[test]
fn self_can_stand_in_the_bounds_of_a_generic_type() {
    trait Within<T> {}
    impl<T> Within<T> for u8 {}
    layouts! {
        struct Own<T: Within<Self>>(#[wire(count_is = Self::COUNT)] Vec<T>) where Self: Sized;
    }
    impl<T: Within<Self>> Own<T> {
        const COUNT: usize = 2;
    }
    both(Own(vec![7_u8, 8]), &[7, 8]);
}
