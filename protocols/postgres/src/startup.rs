//! Opening a connection. The client's messages here have no tag: a code follows the length.

use std::fmt;

use protoenc::{List, WireDecode, WireEncode};

use crate::Str;

/// A version of the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, WireEncode, WireDecode)]
#[wire(big)]
pub struct ProtocolVersion {
    /// Changes when the framing does.
    pub major: u16,
    /// Can be negotiated down.
    pub minor: u16,
}

impl ProtocolVersion {
    /// The protocol before PostgreSQL 7.4.
    pub const V2_0: Self = Self { major: 2, minor: 0 };
    /// The protocol since PostgreSQL 7.4.
    pub const V3_0: Self = Self { major: 3, minor: 0 };
    /// PostgreSQL 18's protocol, which has longer cancellation keys.
    pub const V3_2: Self = Self { major: 3, minor: 2 };

    // The other untagged messages pose as versions that will never exist.
    pub(crate) const CANCEL_REQUEST: Self = Self { major: 1234, minor: 5678 };
    pub(crate) const SSL_REQUEST: Self = Self { major: 1234, minor: 5679 };
    pub(crate) const GSSENC_REQUEST: Self = Self { major: 1234, minor: 5680 };
}

impl fmt::Display for ProtocolVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// The client starts a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, len = i32, includes_self, validate = Self::is_not_a_request)]
pub struct StartupMessage<'a> {
    /// The version that the client asks for.
    pub version: ProtocolVersion,
    /// `user`, `database`, run-time settings, and protocol options, whose names start with `_pq_.`.
    #[wire(until = b"\0")]
    pub parameters: List<'a, StartupParameter<'a>>,
}

impl<'a> StartupMessage<'a> {
    /// A request for protocol 3.0, which every current server speaks.
    pub fn new(parameters: &'a [StartupParameter<'a>]) -> Self {
        Self { version: ProtocolVersion::V3_0, parameters: List::new(parameters) }
    }

    /// The value of a parameter. Of several with one name the last counts, as on the server.
    pub fn get(&self, name: &str) -> Option<Str<'a>> {
        self.parameters.iter().filter(|parameter| parameter.name == name).last().map(|parameter| parameter.value)
    }

    fn is_not_a_request(&self) -> Result<(), &'static str> {
        if (ProtocolVersion::CANCEL_REQUEST..=ProtocolVersion::GSSENC_REQUEST).contains(&self.version) {
            return Err("the version is the code of a CancelRequest, an SSLRequest or a GSSENCRequest");
        }
        Ok(())
    }
}

/// One parameter of a [`StartupMessage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
pub struct StartupParameter<'a> {
    /// Never empty, since an empty name ends the list.
    pub name: Str<'a>,
    /// May be empty.
    pub value: Str<'a>,
}

impl<'a> StartupParameter<'a> {
    /// A parameter from its name and value.
    pub const fn new(name: &'a str, value: &'a str) -> Self {
        Self { name: Str::new(name), value: Str::new(value) }
    }
}

/// The client asks for TLS: length 8, code 80877103.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(magic = b"\0\0\0\x08\x04\xd2\x16\x2f")]
pub struct SslRequest;

/// The server's answer to an [`SslRequest`]: one bare byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(tag_type = u8)]
pub enum SslResponse {
    /// The TLS handshake comes next.
    #[wire(tag = b'S')]
    Accepted,
    /// The client may go on unencrypted.
    #[wire(tag = b'N')]
    Declined,
}

/// The client asks for GSSAPI encryption: length 8, code 80877104.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(magic = b"\0\0\0\x08\x04\xd2\x16\x30")]
pub struct GssEncRequest;

/// The server's answer to a [`GssEncRequest`]: one bare byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(tag_type = u8)]
pub enum GssEncResponse {
    /// The GSSAPI handshake comes next.
    #[wire(tag = b'G')]
    Accepted,
    /// The client may go on unencrypted.
    #[wire(tag = b'N')]
    Declined,
}

/// The client asks, on a connection of its own, to cancel another's query: code 80877102. There is no answer.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, len = i32, includes_self)]
pub struct CancelRequest<'a> {
    /// From that connection's [`BackendKeyData`].
    #[wire(magic = b"\x04\xd2\x16\x2e")]
    pub process_id: i32,
    /// From the same message.
    #[wire(rest, min = 4, max = 256)]
    pub secret_key: &'a [u8],
}

/// The server lacks the minor version or some protocol options that the client asked for. The connection goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"v", len = i32, includes_self)]
pub struct NegotiateProtocolVersion<'a> {
    /// The version that will be spoken. The manual calls this the minor version, but servers send both halves.
    pub version: ProtocolVersion,
    /// The protocol options that the server does not know.
    #[wire(count = u32)]
    pub unrecognized_options: List<'a, Str<'a>>,
}

/// The server tells the client what to put in a [`CancelRequest`].
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"K", len = i32, includes_self)]
pub struct BackendKeyData<'a> {
    /// The server process of this session.
    pub process_id: i32,
    /// Exactly 4 bytes before protocol 3.2.
    #[wire(rest, min = 4, max = 256)]
    pub secret_key: &'a [u8],
}

/// The server reports a run-time setting, at the start and whenever it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"S", len = i32, includes_self)]
pub struct ParameterStatus<'a> {
    /// The setting.
    pub name: Str<'a>,
    /// Its current value.
    pub value: Str<'a>,
}

impl<'a> ParameterStatus<'a> {
    /// A report from the setting's name and value.
    pub const fn new(name: &'a str, value: &'a str) -> Self {
        Self { name: Str::new(name), value: Str::new(value) }
    }
}

/// The client ends the session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"X", len = i32, includes_self)]
pub struct Terminate;
