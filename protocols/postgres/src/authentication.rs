//! Authentication. The client's four replies share the tag `p`: only the server's request tells them apart.

use protoenc::{List, WireDecode, WireEncode};

use crate::Str;

/// The frame of every message whose name starts with `Authentication`.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_postgres::{Authentication, AuthenticationRequest};
///
/// assert_eq!(Authentication(AuthenticationRequest::Ok).encode_to_vec()?, b"R\0\0\0\x08\0\0\0\0");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"R", len = i32, includes_self)]
pub struct Authentication<'a>(pub AuthenticationRequest<'a>);

/// What the server says in an [`Authentication`] message.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, tag_type = u32)]
#[non_exhaustive]
pub enum AuthenticationRequest<'a> {
    /// The client is authenticated.
    #[wire(tag = 0)]
    Ok,
    /// Asks for Kerberos V5, which current servers no longer have.
    #[wire(tag = 2)]
    KerberosV5,
    /// Asks for a [`PasswordMessage`] with the password itself.
    #[wire(tag = 3)]
    CleartextPassword,
    /// Asks for a [`PasswordMessage`] with a salted MD5 hash.
    #[wire(tag = 5)]
    Md5Password {
        /// The salt.
        salt: [u8; 4],
    },
    /// Asks for credentials over a Unix socket, which current servers no longer do.
    #[wire(tag = 6)]
    ScmCredential,
    /// Starts a GSSAPI exchange; the reply is a [`GssResponse`].
    #[wire(tag = 7)]
    Gss,
    /// Continues a GSSAPI or SSPI exchange.
    #[wire(tag = 8)]
    GssContinue {
        /// The server's token.
        #[wire(rest)]
        data: &'a [u8],
    },
    /// Starts an SSPI exchange; the reply is a [`GssResponse`].
    #[wire(tag = 9)]
    Sspi,
    /// Starts a SASL exchange; the reply is a [`SaslInitialResponse`].
    #[wire(tag = 10)]
    Sasl {
        /// The mechanisms on offer, the server's favourite first.
        #[wire(until = b"\0")]
        mechanisms: List<'a, Str<'a>>,
    },
    /// A SASL challenge; the reply is a [`SaslResponse`].
    #[wire(tag = 11)]
    SaslContinue {
        /// The challenge, which may be empty.
        #[wire(rest)]
        data: &'a [u8],
    },
    /// Ends a SASL exchange.
    #[wire(tag = 12)]
    SaslFinal {
        /// The mechanism's outcome.
        #[wire(rest)]
        data: &'a [u8],
    },
    /// A request that PostgreSQL does not define.
    #[wire(other)]
    Other {
        /// Its code.
        code: u32,
        /// Whatever follows the code.
        #[wire(rest)]
        data: &'a [u8],
    },
}

impl AuthenticationRequest<'_> {
    /// The message's name in the PostgreSQL manual; plain `Authentication` for an unknown code.
    pub const fn name(&self) -> &'static str {
        match self {
            Self::Ok => "AuthenticationOk",
            Self::KerberosV5 => "AuthenticationKerberosV5",
            Self::CleartextPassword => "AuthenticationCleartextPassword",
            Self::Md5Password { .. } => "AuthenticationMD5Password",
            Self::ScmCredential => "AuthenticationSCMCredential",
            Self::Gss => "AuthenticationGSS",
            Self::GssContinue { .. } => "AuthenticationGSSContinue",
            Self::Sspi => "AuthenticationSSPI",
            Self::Sasl { .. } => "AuthenticationSASL",
            Self::SaslContinue { .. } => "AuthenticationSASLContinue",
            Self::SaslFinal { .. } => "AuthenticationSASLFinal",
            Self::Other { .. } => "Authentication",
        }
    }
}

/// The client's password, in clear text or hashed. Its `Debug` output leaves the password out.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"p", len = i32, includes_self)]
pub struct PasswordMessage<'a> {
    /// The password, or `md5` and 32 hex digits.
    pub password: Str<'a>,
}

/// The client picks a SASL mechanism.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"p", len = i32, includes_self)]
pub struct SaslInitialResponse<'a> {
    /// One of those on offer.
    pub mechanism: Str<'a>,
    /// The mechanism's first message. Sending none differs from sending an empty one.
    #[wire(len = i32, null = -1)]
    pub data: Option<&'a [u8]>,
}

/// The client answers a SASL challenge.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"p", len = i32, includes_self)]
pub struct SaslResponse<'a> {
    /// The mechanism's message.
    #[wire(rest)]
    pub data: &'a [u8],
}

/// The client's part of a GSSAPI or SSPI exchange. A [`Conversation`](crate::Conversation) also reads the reply to an
/// unknown request as this, since any bytes fit it.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"p", len = i32, includes_self)]
pub struct GssResponse<'a> {
    /// The client's token.
    #[wire(rest)]
    pub data: &'a [u8],
}
