//! Magic, padding and alignment.

use crate::support::*;

#[test]
fn the_order_in_which_attributes_are_written_never_matters() {
    layouts! {
        struct Forward(
            u8,
            #[wire(pad = 1, align = 4, magic = b"<", len = u8, count = u8, magic_after = b">", pad_after = 1, align_after = 4)]
            Vec<u8>,
        );
        struct Backward(
            u8,
            #[wire(align_after = 4, pad_after = 1, magic_after = b">", count = u8, len = u8, magic = b"<", align = 4, pad = 1)]
            Vec<u8>,
        );
    }
    both(Forward(9, vec![7]), b"\x09\0\0\0<\x02\x01\x07>\0\0\0");
    both(Backward(9, vec![7]), b"\x09\0\0\0<\x02\x01\x07>\0\0\0");
    reads(b"\x09???<\x02\x01\x07>???", Forward(9, vec![7]));
    malformed::<Forward>(b"\x09\0\0\0(", Read::WrongMagic, "Forward.1", 4);
    malformed::<Forward>(b"\x09\0\0\0<\x02\x01\x07)", Read::WrongMagic, "Forward.1", 8);
}

#[test]
fn magic_can_be_long_or_a_constant_and_is_wrong_from_its_first_wrong_byte() {
    const END: &[u8] = b"\r\n";
    layouts! {
        #[wire(magic = b"PRI * HTTP/2.0\r\n\r\nSM\r\n")]
        struct Preface(#[wire(magic = END)] ());
    }
    both(Preface(()), b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
    incomplete::<Preface>(b"P", 23);
    malformed::<Preface>(b"PO", Read::WrongMagic, "Preface", 0);
}

#[test]
fn padding_can_be_an_expression() {
    layouts! { struct Padded(i8, #[wire(pad = *_0, pad_after = *_1)] u8); }
    both(Padded(2, 1), &[2, 0, 0, 1, 0]);
    refused(Padded(-1, 0), Write::OutOfRange, "Padded.1");
    malformed::<Padded>(&[0xff, 0], Read::OutOfRange, "Padded.1", 1);
}

#[test]
fn alignment_counts_from_the_start_of_the_declaring_type() {
    layouts! {
        #[wire(magic = b"m", len = u8)] struct Inner(#[wire(align = 4)] u8);
        struct Outer(u8, Inner, #[wire(len = lenenc)] Inner);
        #[wire(magic = b"m", tag_type = u8)] enum Variant { A(#[wire(align = 4)] u8) }
        struct Elements(#[wire(count = u8, each(align = 2, cstr))] Vec<String>);
        struct Chosen(u8, #[wire(align = *_0)] u8);
    }
    both(Outer(9, Inner(1), Inner(2)), b"\x09m\x03\0\0\x01\x05m\x03\0\0\x02");
    both((9_u8, Variant::A(1)), b"\x09m\0\0\0\x01");
    both((9_u8, Elements(vec!["ab".into(), "c".into(), "".into()])), b"\x09\x03\0ab\0\0c\0\0");
    both(Chosen(3, 9), &[3, 0, 0, 9]);
    refused(Chosen(0, 9), Write::OutOfRange, "Chosen.1");
    malformed::<Chosen>(&[0, 9], Read::OutOfRange, "Chosen.1", 1);
}

#[test]
fn a_length_leaves_out_the_padding_after_its_last_field() {
    layouts! {
        #[wire(big)]
        struct Attribute<'a>(#[wire(len_of = .., repr = u16)] Computed, u8, #[wire(align_after = 4)] &'a [u8]);
    }
    both(Attribute(Computed, 1, b"a"), b"\0\x04\x01a");
    both(Attribute(Computed, 1, b"ab"), b"\0\x05\x01ab\0\0\0");
}

#[test]
fn alignment_after_a_fixed_size_is_fixed() {
    const WORD: usize = 4;
    layouts! {
        struct Aligned(u8, #[wire(align = WORD, align_after = 2)] u8);
        struct Varying(#[wire(cstr)] String, #[wire(align = 4)] u8);
        struct Sometimes(bool, #[wire(when = *_0, align = 4)] u8);
        struct Trailer(#[wire(rest)] Vec<u8>, [Aligned; 2]);
    }
    assert_eq!([Aligned::FIXED_LEN, Varying::FIXED_LEN, Sometimes::FIXED_LEN], [Some(6), None, None]);
    both_open(Trailer(vec![9], [Aligned(1, 2), Aligned(3, 4)]), &[9, 1, 0, 0, 0, 2, 0, 3, 0, 0, 0, 4, 0]);
}

#[test]
fn a_magic_can_be_a_number_in_the_byte_order() {
    use protoenc::Endian;
    layouts! {
        #[wire(big, magic = 0xcafeu16)]
        struct Numbers(#[wire(little, magic = -2i32, magic_after = 0x010203u24)] u8, #[wire(magic = 1.0f32)] ());
        #[wire(native, magic = 0x0102u16)] struct Native(#[wire(magic = b'x', magic_after = 7u8)] ());
        #[wire(ctx = Endian, endian = ctx, magic = 42u16, tag_type = u8)] enum Chosen { A(#[wire(magic = 1u16)] ()) }
        #[wire(little)] enum Told { #[wire(magic = 1u16)] One, #[wire(magic = 256u16)] Other }
    }
    both(Numbers(9, ()), b"\xca\xfe\xfe\xff\xff\xff\x09\x03\x02\x01\x3f\x80\0\0");
    malformed::<Numbers>(b"\xfe\xca", Read::WrongMagic, "Numbers", 0);
    both(Native(()), &[0x0102_u16.to_ne_bytes(), *b"x\x07"].concat());
    both_with(Endian::Big, Chosen::A(()), &[0, 42, 0, 0, 1]);
    both_with(Endian::Little, Chosen::A(()), &[42, 0, 0, 1, 0]);
    both(Told::Other, &[0, 1]);
}

/// Netlink attributes.
#[test]
fn alignment_may_be_missing_at_the_end() {
    layouts! {
        #[wire(little)]
        struct Attribute<'a>(#[wire(len_of = .., repr = u16)] Computed, u16, #[wire(align_after = 4, or_end)] &'a [u8]);
        struct Nested<'a>(#[wire(len = u8)] protoenc::List<'a, Attribute<'a>>);
    }
    let attributes = [Attribute(Computed, 3, b"lo\0"), Attribute(Computed, 16, &[6])];
    let (nested, full) = (Nested((&attributes).into()), b"\x10\x07\0\x03\0lo\0\0\x05\0\x10\0\x06\0\0\0");
    both(nested.clone(), full);
    for len in 13..16 {
        let cut = [&[len as u8], &full[1..=len]].concat();
        reads(&cut, nested.clone());
        writes(Nested::decode_exact(&cut).unwrap(), full);
    }
}
