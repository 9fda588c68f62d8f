//! `offset_of`.

use protoenc::{InternetChecksum, List};

use crate::support::*;

layouts! {
    struct Two<'a> {
        #[wire(offset_of = first, repr = u8)] first_at: Computed,
        #[wire(offset_of = second, repr = u8)] second_at: Computed,
        #[wire(cstr)] first: &'a str,
        #[wire(len = u8)] second: &'a str,
    }
}

fn two<'a>(first: &'a str, second: &'a str) -> Two<'a> {
    Two { first_at: Computed, second_at: Computed, first, second }
}

#[test]
fn fields_are_written_in_order_and_read_wherever_they_are() {
    both(two("a", "bc"), b"\x02\x04a\0\x02bc");
    both((9_u8, two("a", "bc"), 8_u8), b"\x09\x02\x04a\0\x02bc\x08");
    assert_eq!(Two::decode(b"\x07\x03?\x02bc?a\0next"), Ok((two("a", "bc"), &b"next"[..])));
    reads(b"\x03\x02\x02a\0", two("a", "a\0"));
    reads(b"\x01\x00", two("", "\0"));
    refused(two(&"x".repeat(253), ""), Write::TooLong, "Two.second_at");
}

#[test]
fn an_offset_past_the_input_is_incomplete_unless_a_length_ends_first() {
    layouts! { struct Framed<'a>(#[wire(len = u8)] Two<'a>, u8); }
    incomplete::<Two>(b"\x02\x09a\0", 5);
    malformed::<Framed>(b"\x04\x02\x05a\0\0\0\0", Read::Truncated, "Framed.0.second_at", 2);
    malformed::<Framed>(b"\x06\x02\x04a\0\0?\0", Read::Leftover, "Framed.0", 6);
}

layouts! {
    /// MS-NLMP, section 2.2.1.2.
    #[wire(little, magic = b"NTLMSSP\0")]
    struct Challenge {
        #[wire(value = 2, repr = u32)] kind: Computed,
        #[wire(len_of = name, repr = u16)] name_len: Computed,
        #[wire(value = *name_len, unchecked, repr = u16)] name_max: Computed,
        #[wire(offset_of = name, repr = u32)] name_at: Computed,
        flags: u32,
        #[wire(pad_after = 8)] challenge: [u8; 8],
        #[wire(len_of = info, repr = u16)] info_len: Computed,
        #[wire(value = *info_len, unchecked, repr = u16)] info_max: Computed,
        #[wire(offset_of = info, repr = u32)] info_at: Computed,
        #[wire(some_if = flags & 1 << 25 != 0)] version: Option<[u8; 8]>,
        #[wire(utf16)] name: String,
        info: Vec<u8>,
    }
}

#[test]
fn an_offset_follows_what_comes_before_its_field() {
    let bytes = |max: u8, at: u8, flag: u8, version: &[u8]| {
        let name = [2, 0, 0, 0, 4, 0, max, 0, at, 0, 0, 0, 0, 0, 0, flag];
        [b"NTLMSSP\0", &name[..], &[7; 8], &[0; 8], &[1, 0, 1, 0, at + 4, 0, 0, 0], version, b"H\0i\0!"].concat()
    };
    let (old, new) = (bytes(4, 48, 0, &[]), bytes(4, 56, 2, &[6; 8]));
    for (bytes, version) in [(&old, None), (&new, Some([6; 8]))] {
        let challenge = Challenge::decode_exact(bytes).unwrap();
        assert_eq!((&*challenge.name, &*challenge.info, challenge.version), ("Hi", &b"!"[..], version));
        both(challenge, bytes);
    }
    // Some servers send the version without its flag.
    writes(Challenge::decode_exact(&bytes(99, 56, 0, &[6; 8])).unwrap(), &old);
}

#[test]
fn an_offset_counts_from_the_start_of_its_type_in_any_form() {
    layouts! {
        #[wire(magic = b"m", tag_type = u8, len = leb128)]
        enum Variant { A(#[wire(offset_of = 1, repr = u8)] Computed, #[wire(rest)] Vec<u8>) }
        struct Scaled(
            #[wire(offset_of = 2, repr = u4, unit = 2, bias = 1)] Computed,
            #[wire(repr = u4, pad_after = 1)] u8,
            u8,
        );
        struct Digits(#[wire(offset_of = 2, repr = ascii(width = 2))] Computed, #[wire(cstr)] String, u8);
        struct Seen(#[wire(offset_of = 2, repr = u8)] Computed, #[wire(value = *_0 + 1, repr = u8)] Computed, u8);
    }
    both(Variant::A(Computed, vec![7]), b"m\0\x02\x04\x07");
    both(Variant::A(Computed, vec![b'x'; 127]), &filled(b"m\0\x80\x01\x05", 127));
    both(Scaled(Computed, 9, 7), &[0x29, 0, 7]);
    both(Digits(Computed, "a".into(), 7), b"04a\0\x07");
    both((1_u8, Seen(Computed, Computed, 7)), &[1, 2, 3, 7]);
}

#[test]
fn the_offset_of_an_absent_field_is_not_followed_and_an_empty_field_reads_nothing() {
    layouts! {
        struct Absent(
            bool,
            #[wire(offset_of = 3, repr = u8)] Computed,
            #[wire(offset_of = 4, repr = u8)] Computed,
            #[wire(some_if = *_0)] Option<u8>,
            #[wire(when = *_0)] u8,
        );
        struct Listed(#[wire(count_of = 2, repr = u8)] Computed, #[wire(offset_of = 2, repr = u8)] Computed, Vec<u8>);
    }
    both(Absent(true, Computed, Computed, Some(7), 8), &[1, 3, 4, 7, 8]);
    both(Absent(false, Computed, Computed, None, 0), &[0, 3, 3]);
    reads(&[0, 99, 99], Absent(false, Computed, Computed, None, 0));
    both(Listed(Computed, Computed, vec![7]), &[1, 2, 7]);
    assert_eq!(Listed::decode(&[0, 3, 9]), Ok((Listed(Computed, Computed, vec![]), &[9][..])));
}

#[test]
fn a_range_covers_all_that_offsets_point_at() {
    layouts! {
        #[wire(big)]
        struct File(
            #[wire(checksum = InternetChecksum, over = .., repr = u16)] Computed,
            #[wire(len_of = .., repr = u8)] Computed,
            #[wire(offset_of = 4, repr = u8)] Computed,
            #[wire(offset_of = 5, repr = u8)] Computed,
            u8,
            u8,
        );
    }
    let file = File(Computed, Computed, Computed, Computed, 1, 2);
    // The words 0x0705, 0x0601 and 0x0200 add up to 0x0f06.
    both(file.clone(), &[0xf0, 0xf9, 7, 5, 6, 1, 2]);
    // And 0x0807, 0x0502 and 0x0901 to 0x160a.
    reads(&[0xe9, 0xf5, 8, 7, 5, 2, 9, 1], file);
}

layouts! {
    #[wire(big)]
    struct Node {
        is_inner: bool,
        #[wire(offset_of = data, repr = u32)] data_at: Computed,
        #[wire(offset_of = left, repr = u8)] left_at: Computed,
        #[wire(offset_of = right, repr = u8)] right_at: Computed,
        #[wire(len = u32)] data: Vec<u8>,
        #[wire(some_if = *is_inner)] left: Option<Box<Node>>,
        #[wire(some_if = *is_inner)] right: Option<Box<Node>>,
    }
}

/// Both children of each node are the next one, and the data of all is the same `len` bytes.
fn shared(nodes: u32, len: u32) -> Vec<u8> {
    let node = |left: u32| [&[u8::from(left > 1)][..], &(7 * left).to_be_bytes(), &[7, 7]].concat();
    let headers: Vec<_> = (1..=nodes).rev().flat_map(node).chain(len.to_be_bytes()).collect();
    filled(&headers, len as usize)
}

#[test]
fn shared_bytes_cannot_multiply_the_cost() {
    assert!(Node::decode_exact(&shared(2, 100_000)).is_ok());
    let mut circular = shared(2, 100_000);
    circular[5] = 0;
    for bytes in [shared(100, 0), shared(100, 100_000), circular] {
        let mut kind = None;
        let heap = allocation_counter::measure(|| kind = Node::decode(&bytes).err().map(|error| error.kind()));
        assert_eq!(kind, Some(Read::TooLong));
        // Each of the two passes reads at most five times the input, and a node of 11 bytes takes 40 of heap.
        assert!(heap.bytes_total <= 10 * bytes.len() as u64 + 40_000, "{heap:?} for {}", bytes.len());
    }
}

#[test]
fn nesting_without_overlap_is_free_in_any_order() {
    layouts! {
        #[wire(big)]
        struct Chain(
            bool,
            #[wire(offset_of = 3, repr = u16)] Computed,
            #[wire(offset_of = 4, repr = u16)] Computed,
            [u8; 100],
            #[wire(some_if = *_0)] Option<Box<Chain>>,
        );
    }
    let wrap = |inner: Vec<u8>, _| {
        let at = (5 + inner.len() as u16).to_be_bytes();
        [&[u8::from(!inner.is_empty()), at[0], at[1], 0, 5], &inner[..], &[7; 100]].concat()
    };
    assert!(Chain::decode_exact(&(0..50).fold(Vec::new(), wrap)).is_ok());
}

#[test]
fn a_list_yields_every_element_that_its_message_has_paid_for() {
    layouts! { struct Nodes<'a>(#[wire(count = u8)] List<'a, Node>); }
    let costly = shared(4, 1000);
    assert_eq!(Node::decode(&costly).unwrap_err().kind(), Read::TooLong);
    let bytes = [&[2], &shared(1, 10_000)[..], &costly].concat();
    assert_eq!(Nodes::decode_exact(&bytes).unwrap().0.iter().count(), 2);
}
