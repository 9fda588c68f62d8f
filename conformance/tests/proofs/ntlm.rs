//! NTLM's CHALLENGE_MESSAGE (MS-NLMP, section 2.2.1.2), against that document's example and against Davenport's.

use protoenc::{Computed, DecodeErrorKind, WireDecode, WireEncode};

use crate::support::{assert_decodes, assert_layout, assert_malformed, hex, patched};

const NEGOTIATE_TARGET_INFO: u32 = 0x0080_0000;
const NEGOTIATE_VERSION: u32 = 0x0200_0000;

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(little, magic = b"NTLMSSP\0")]
struct Challenge {
    #[wire(value = 2, repr = u32)]
    message_type: Computed,
    #[wire(len_of = target_name, repr = u16)]
    target_name_len: Computed,
    #[wire(value = *target_name_len, unchecked, repr = u16)]
    target_name_max_len: Computed,
    #[wire(offset_of = target_name, repr = u32)]
    target_name_offset: Computed,
    negotiate_flags: u32,
    #[wire(pad_after = 8)]
    server_challenge: [u8; 8],
    #[wire(len_of = target_info, repr = u16)]
    target_info_len: Computed,
    #[wire(value = *target_info_len, unchecked, repr = u16)]
    target_info_max_len: Computed,
    #[wire(offset_of = target_info, repr = u32)]
    target_info_offset: Computed,
    #[wire(some_if = negotiate_flags & NEGOTIATE_VERSION != 0)]
    version: Option<Version>,
    #[wire(utf16)]
    target_name: String,
    /// The terminator is the pair MsvAvEOL.
    #[wire(when = negotiate_flags & NEGOTIATE_TARGET_INFO != 0, until = b"\0\0\0\0")]
    target_info: Vec<AvPair>,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(little)]
struct Version {
    product_major: u8,
    product_minor: u8,
    product_build: u16,
    #[wire(pad = 3)]
    ntlm_revision: u8,
}

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(little, tag_type = u16, len = u16)]
enum AvPair {
    #[wire(tag = 1)]
    NbComputerName(#[wire(utf16, rest)] String),
    #[wire(tag = 2)]
    NbDomainName(#[wire(utf16, rest)] String),
    #[wire(tag = 3)]
    DnsComputerName(#[wire(utf16, rest)] String),
    #[wire(tag = 4)]
    DnsDomainName(#[wire(utf16, rest)] String),
    #[wire(other)]
    Other(u16, #[wire(rest)] Vec<u8>),
}

/// MS-NLMP, section 4.2.4.3.
const WITH_VERSION: &str = "
    4e544c4d53535000 02000000 0c000c0038000000 33828ae2 0123456789abcdef 0000000000000000 2400240044000000
    060070170000000f 530065007200760065007200
    02000c0044006f006d00610069006e00 01000c00530065007200760065007200 00000000";

/// The example of a type 2 message in Davenport's description of NTLM.
const WITHOUT_VERSION: &str = "
    4e544c4d53535000 02000000 0c000c0030000000 01028100 0123456789abcdef 0000000000000000 620062003c000000
    44004f004d00410049004e00
    02000c0044004f004d00410049004e00 01000c00530045005200560045005200
    0400140064006f006d00610069006e002e0063006f006d00
    030022007300650072007600650072002e0064006f006d00610069006e002e0063006f006d00 00000000";

fn challenge(negotiate_flags: u32, version: Option<Version>, name: &str, target_info: Vec<AvPair>) -> Challenge {
    Challenge {
        message_type: Computed,
        target_name_len: Computed,
        target_name_max_len: Computed,
        target_name_offset: Computed,
        negotiate_flags,
        server_challenge: 0x0123_4567_89ab_cdef_u64.to_be_bytes(),
        target_info_len: Computed,
        target_info_max_len: Computed,
        target_info_offset: Computed,
        version,
        target_name: name.into(),
        target_info,
    }
}

fn with_version() -> Challenge {
    let version = Version { product_major: 6, product_minor: 0, product_build: 6000, ntlm_revision: 15 };
    let info = vec![AvPair::NbDomainName("Domain".into()), AvPair::NbComputerName("Server".into())];
    challenge(0xe28a_8233, Some(version), "Server", info)
}

#[test]
fn a_version_moves_the_payload_back() {
    assert_layout((), &with_version(), &hex(WITH_VERSION));
}

#[test]
fn without_a_version_the_payload_starts_at_48() {
    let info = vec![
        AvPair::NbDomainName("DOMAIN".into()),
        AvPair::NbComputerName("SERVER".into()),
        AvPair::DnsDomainName("domain.com".into()),
        AvPair::DnsComputerName("server.domain.com".into()),
    ];
    assert_layout((), &challenge(0x0081_0201, None, "DOMAIN", info), &hex(WITHOUT_VERSION));
}

#[test]
fn the_payload_may_come_in_any_order_and_with_gaps() {
    let bytes = hex(WITH_VERSION);
    let swapped = [&bytes[..56], &bytes[68..], b"gap!", &bytes[56..68]].concat();
    assert_decodes((), &with_version(), &patched(&patched(&swapped, 16, &[96]), 44, &[56]));
}

#[test]
fn the_maximum_lengths_are_ignored() {
    assert_decodes((), &with_version(), &patched(&hex(WITH_VERSION), 14, &[0xff, 0xff]));
}

#[test]
fn bad_input_names_its_field() {
    let decode = |offset, patch: &[u8]| Challenge::decode_exact(&patched(&hex(WITH_VERSION), offset, patch));
    assert_malformed(decode(8, &[3]), DecodeErrorKind::Mismatch, "Challenge.message_type");
    assert_malformed(decode(56, &[0x00, 0xd8]), DecodeErrorKind::InvalidValue, "Challenge.target_name");
    // An offset beyond the input can still be met by more of it.
    assert!(decode(16, &[200]).unwrap_err().needed().is_some());
}
