//! `utf16`.

use protoenc::Endian;

use super::rows;
use crate::support::*;

/// The text and its bytes are the example of RFC 2781, section 5.
#[test]
fn text_is_code_units_in_the_byte_order() {
    layouts! {
        #[wire(ctx = Endian, endian = ctx)]
        struct Text(#[wire(utf16, len = u8)] String);
    }
    let text = Text("\u{12345}=Ra".into());
    both_with(Endian::Big, text.clone(), b"\x0a\xd8\x08\xdf\x45\x00\x3d\x00\x52\x00\x61");
    both_with(Endian::Little, text, b"\x0a\x08\xd8\x45\xdf\x3d\x00\x52\x00\x61\x00");
}

#[test]
fn a_length_counts_bytes_and_the_other_ends_count_units() {
    layouts! {
        #[wire(little)]
        struct Ends(
            #[wire(count_of = 5, repr = u8)] Computed,
            #[wire(utf16, count = u8)] String,
            #[wire(utf16, cstr, max = 2)] Box<str>,
            #[wire(utf16, nul_padded = 4)] String,
            #[wire(utf16, padded = 4)] String,
            #[wire(utf16, flag = u8)] Option<String>,
        );
        #[wire(big)] struct Names(#[wire(count = u8, each(utf16, len = u8, null = 0xff))] Vec<Option<String>>);
    }
    #[derive(WireEncode)]
    #[wire(big)]
    struct Borrowed<'a>(#[wire(utf16, rest)] &'a str);

    let ends = |cstr: &str, nul_padded: &str, padded: &str| {
        Ends(Computed, "😀".into(), cstr.into(), nul_padded.into(), padded.into(), Some("é".into()))
    };
    both(ends("aĀ", "b", "c"), b"\x01\x02\x3d\xd8\x00\xdea\0\0\x01\0\0b\0\0\0c\0\0\0\x01\xe9\0");
    reads(b"\x01\x02\x3d\xd8\x00\xde\0\0\0\0??\0\0\0\0\x01\xe9\0", ends("", "", ""));
    refused(ends("a\0", "", ""), Write::Ambiguous, "Ends.2[1]");
    refused(ends("abc", "", ""), Write::TooLong, "Ends.2");
    refused(ends("", "\0", ""), Write::Ambiguous, "Ends.3");
    refused(ends("", "", "a\0"), Write::Ambiguous, "Ends.4");
    both(Names(vec![None, Some("a".into())]), b"\x02\xff\x02\0a");
    writes(Borrowed("€"), b"\x20\xac");
}

#[test]
fn a_lone_surrogate_or_half_a_unit_is_an_error() {
    layouts! { #[wire(big)] struct Text(#[wire(utf16, len = u8)] String); }
    malformed::<Text>(b"\x04\0a\xd8\x08", Read::InvalidValue, "Text.0", 3);
    malformed::<Text>(b"\x04\xd8\x08\0a", Read::InvalidValue, "Text.0", 1);
    malformed::<Text>(b"\x06\xd8\x08\xdf\x45\xdf\x45", Read::InvalidValue, "Text.0", 5);
    malformed::<Text>(b"\x03\0a\0", Read::Truncated, "Text.0", 3);
    assert_eq!(rows::<Text>(b"\x02\0a"), ["0 Text.0 (length) 2", "1 Text.0 \"a\""]);
}
