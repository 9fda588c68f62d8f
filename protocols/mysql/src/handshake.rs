//! The start of a connection: the server's greeting and the client's answer.

use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, List, Reader, WireDecode, WireEncode, Writer};

use crate::ending::{Attributes, MayEnd, Name, OpensTail, OrElse, ScrambleEnd};
use crate::{Capabilities, Status};

/// The server's greeting.
///
/// One that ends after `capabilities_low` decodes with zeroes in the later fields. The plugin's name may lack its NUL,
/// and any bytes after it are ignored.
///
/// ```
/// use protoenc::{WireDecode, WireEncode};
/// use protoenc_mysql::{Capabilities, HandshakeV10};
///
/// let offer = Capabilities::MYSQL | Capabilities::DEPRECATE_EOF;
/// let bytes = HandshakeV10::new("8.0.0", 7, offer, b"twenty random bytes!\0", "caching_sha2_password").encode_to_vec()?;
///
/// let greeting = HandshakeV10::decode_exact(&bytes)?;
/// assert!(greeting.capabilities().contains(offer));
/// assert_eq!(greeting.scramble(), b"twenty random bytes!");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(little, magic = b"\x0a")]
pub struct HandshakeV10<'a> {
    /// MariaDB 10 puts `5.5.5-` before its own.
    #[wire(cstr)]
    pub server_version: &'a [u8],
    /// What `KILL` calls this connection.
    pub connection_id: u32,
    /// The start of the [`scramble`](Self::scramble).
    #[wire(pad_after = 1)]
    pub scramble_start: [u8; 8],
    /// Bits 0 to 15 of the [`capabilities`](Self::capabilities).
    pub capabilities_low: u16,
    /// The low byte of the server's default collation.
    #[wire(with = OpensTail)]
    pub collation: u8,
    /// The new session's status.
    #[wire(with = OrElse, ctx = Status::empty())]
    pub status: Status,
    /// Bits 16 to 31 of the capabilities.
    #[wire(with = OrElse, ctx = 0_u16)]
    pub capabilities_high: u16,
    /// The length of both parts of the scramble with its closing zero. A server without plugins sends 0.
    #[wire(with = OrElse, ctx = 0_u8)]
    pub scramble_len: u8,
    /// Zeroes, from current servers.
    #[wire(with = OrElse, ctx = [0_u8; 6])]
    pub reserved: [u8; 6],
    /// Bits 32 to 63 of the capabilities; from MySQL, more reserved bytes.
    #[wire(with = OrElse, ctx = 0_u32)]
    pub mariadb_capabilities: u32,
    /// The rest of the scramble, and a zero that is no part of it.
    #[wire(
        when = offers(*capabilities_low, *capabilities_high, Capabilities::SECURE_CONNECTION),
        with = MayEnd<ScrambleEnd>,
        ctx = (
            offers(*capabilities_low, *capabilities_high, Capabilities::PLUGIN_AUTH),
            (*scramble_len, *capabilities_high),
        )
    )]
    pub scramble_end: &'a [u8],
    /// The authentication plugin that the scramble is meant for.
    #[wire(when = offers(*capabilities_low, *capabilities_high, Capabilities::PLUGIN_AUTH))]
    #[wire(with = MayEnd<Name>, ctx = (false, ()))]
    pub auth_plugin: &'a [u8],
}

fn offers(low: u16, high: u16, flag: Capabilities) -> bool {
    Capabilities::from_words(u32::from(high) << 16 | u32::from(low), 0).contains(flag)
}

/// `utf8mb4_general_ci`, which both servers know.
pub(crate) const UTF8MB4: u8 = 45;

/// The flags without which the constructors' arguments would not reach the wire.
const BASELINE: Capabilities =
    Capabilities::PROTOCOL_41.union(Capabilities::SECURE_CONNECTION).union(Capabilities::PLUGIN_AUTH);

impl<'a> HandshakeV10<'a> {
    /// A greeting in `utf8mb4`, with autocommit on. `scramble` is 20 random bytes and a zero. It offers
    /// `PROTOCOL_41`, `SECURE_CONNECTION` and `PLUGIN_AUTH` besides `capabilities`.
    pub fn new(
        server_version: &'a str,
        connection_id: u32,
        capabilities: Capabilities,
        scramble: &'a [u8; 21],
        auth_plugin: &'a str,
    ) -> Self {
        let mut greeting = Self {
            server_version: server_version.as_bytes(),
            connection_id,
            scramble_start: std::array::from_fn(|index| scramble[index]),
            capabilities_low: 0,
            collation: UTF8MB4,
            status: Status::AUTOCOMMIT,
            capabilities_high: 0,
            scramble_len: 21,
            reserved: [0; 6],
            mariadb_capabilities: 0,
            scramble_end: &scramble[8..],
            auth_plugin: auth_plugin.as_bytes(),
        };
        greeting.set_capabilities(capabilities | BASELINE);
        greeting
    }

    /// What the server offers.
    pub fn capabilities(&self) -> Capabilities {
        let common = u32::from(self.capabilities_high) << 16 | u32::from(self.capabilities_low);
        Capabilities::from_words(common, self.mariadb_capabilities)
    }

    /// Changes the offer.
    pub fn set_capabilities(&mut self, capabilities: Capabilities) {
        let (common, mariadb) = capabilities.to_words();
        (self.capabilities_low, self.capabilities_high) = (common as u16, (common >> 16) as u16);
        self.mariadb_capabilities = mariadb;
    }

    /// The bytes that a password is hashed with.
    pub fn scramble(&self) -> Vec<u8> {
        [&self.scramble_start[..], self.scramble_end.strip_suffix(b"\0").unwrap_or(self.scramble_end)].concat()
    }
}

/// The 32 bytes that open both an [`SslRequest`] and a [`HandshakeResponse41`].
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(little, validate = Self::speaks_41)]
pub struct ClientOptions {
    /// Bits 0 to 31 of the [`capabilities`](Self::capabilities).
    pub common_capabilities: u32,
    /// The longest message that the client means to send.
    pub max_packet_size: u32,
    /// The collation, and with it the character set, of the session.
    pub collation: u8,
    /// Zeroes, from current clients.
    pub reserved: [u8; 19],
    /// Bits 32 to 63 of the capabilities; from a MySQL client, more reserved bytes.
    pub mariadb_capabilities: u32,
}

impl ClientOptions {
    /// Asks for `utf8mb4`, and for `PROTOCOL_41`, `SECURE_CONNECTION` and `PLUGIN_AUTH` besides `capabilities`.
    pub fn new(capabilities: Capabilities) -> Self {
        let (common_capabilities, mariadb_capabilities) = (capabilities | BASELINE).to_words();
        Self {
            common_capabilities,
            max_packet_size: 1 << 30,
            collation: UTF8MB4,
            reserved: [0; 19],
            mariadb_capabilities,
        }
    }

    /// What the client asks for, which may be more than the server offers.
    pub fn capabilities(&self) -> Capabilities {
        Capabilities::from_words(self.common_capabilities, self.mariadb_capabilities)
    }

    /// Changes the request.
    pub fn set_capabilities(&mut self, capabilities: Capabilities) {
        (self.common_capabilities, self.mariadb_capabilities) = capabilities.to_words();
    }

    /// Whether both sides have any of `flags`.
    fn agrees(&self, offered: Capabilities, flags: Capabilities) -> bool {
        (self.capabilities() & offered).intersects(flags)
    }

    fn speaks_41(&self) -> Result<(), &'static str> {
        if self.capabilities().contains(Capabilities::PROTOCOL_41) { Ok(()) } else { Err("protocol 4.1 is required") }
    }
}

/// The client's last message in the clear. Its [`HandshakeResponse41`] follows inside TLS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(validate = Self::asks_for_tls)]
pub struct SslRequest {
    /// They include [`Capabilities::SSL`].
    pub options: ClientOptions,
}

impl SslRequest {
    fn asks_for_tls(&self) -> Result<(), &'static str> {
        if self.options.capabilities().contains(Capabilities::SSL) { Ok(()) } else { Err("the SSL flag is not set") }
    }
}

/// The client's answer to the greeting. Its context is what the server offered.
///
/// Servers let it end early, so the fields at its end are `Option`s even where their flag is set. As they do,
/// decoding takes a last name without its NUL and ignores any bytes after the agreed fields, such as attributes that
/// were not offered.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(ctx = Capabilities)]
pub struct HandshakeResponse41<'a> {
    /// Capabilities and character set.
    pub options: ClientOptions,
    /// Who logs in.
    #[wire(cstr)]
    pub user: &'a [u8],
    /// The first message of the authentication plugin.
    #[wire(with = MayEnd<AuthData>, ctx = (options.agrees(ctx, AFTER_AUTH_DATA), ctx & options.capabilities()))]
    pub auth_data: &'a [u8],
    /// The database to start in.
    #[wire(when = options.agrees(ctx, Capabilities::CONNECT_WITH_DB), trailing)]
    #[wire(with = MayEnd<Name>, ctx = (options.agrees(ctx, AFTER_DATABASE), ()))]
    pub database: Option<&'a [u8]>,
    /// The plugin that made `auth_data`.
    #[wire(when = options.agrees(ctx, Capabilities::PLUGIN_AUTH), trailing)]
    #[wire(with = MayEnd<Name>, ctx = (options.agrees(ctx, AFTER_PLUGIN), ()))]
    pub auth_plugin: Option<&'a [u8]>,
    /// What the client says about itself, in its own order.
    #[wire(when = options.agrees(ctx, Capabilities::CONNECT_ATTRS), trailing)]
    #[wire(with = MayEnd<Attributes>, ctx = (options.agrees(ctx, AFTER_ATTRIBUTES), ()))]
    pub attributes: Option<List<'a, ConnectAttribute<'a>>>,
    /// How hard to compress.
    #[wire(when = options.agrees(ctx, Capabilities::ZSTD_COMPRESSION_ALGORITHM), trailing)]
    #[wire(with = MayEnd<OrElse>, ctx = (false, 0_u8))]
    pub zstd_level: Option<u8>,
}

// The flags that call for a field after each of these.
const AFTER_ATTRIBUTES: Capabilities = Capabilities::ZSTD_COMPRESSION_ALGORITHM;
const AFTER_PLUGIN: Capabilities = AFTER_ATTRIBUTES.union(Capabilities::CONNECT_ATTRS);
const AFTER_DATABASE: Capabilities = AFTER_PLUGIN.union(Capabilities::PLUGIN_AUTH);
const AFTER_AUTH_DATA: Capabilities = AFTER_DATABASE.union(Capabilities::CONNECT_WITH_DB);

/// A fact about the client, such as `_client_name`.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(each(len = lenenc))]
pub struct ConnectAttribute<'a> {
    /// The key.
    pub name: &'a [u8],
    /// The value.
    pub value: &'a [u8],
}

/// Authentication data, which has had three forms.
pub(crate) struct AuthData;

#[derive(WireEncode, WireDecode)]
#[wire(ctx = Capabilities)]
enum AuthDataForm<'a> {
    #[wire(when = ctx.contains(Capabilities::PLUGIN_AUTH_LENENC_CLIENT_DATA))]
    Long(#[wire(len = lenenc)] &'a [u8]),
    #[wire(when = ctx.contains(Capabilities::SECURE_CONNECTION))]
    Short(#[wire(len = u8)] &'a [u8]),
    Terminated(#[wire(cstr)] &'a [u8]),
}

impl<'a> AuthDataForm<'a> {
    fn new(data: &'a [u8], ctx: Capabilities) -> Self {
        if ctx.contains(Capabilities::PLUGIN_AUTH_LENENC_CLIENT_DATA) {
            Self::Long(data)
        } else if ctx.contains(Capabilities::SECURE_CONNECTION) {
            Self::Short(data)
        } else {
            Self::Terminated(data)
        }
    }
}

impl FieldEncode<&[u8], Capabilities> for AuthData {
    const ONE_PASS: bool = true;

    fn encoded_len(data: &&[u8], ctx: Capabilities) -> Result<usize, EncodeError> {
        AuthDataForm::new(data, ctx).encoded_len_with(ctx)
    }

    fn encode(data: &&[u8], ctx: Capabilities, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put_with(ctx, &AuthDataForm::new(data, ctx))
    }
}

impl<'de: 'a, 'a> FieldDecode<'de, &'a [u8], Capabilities> for AuthData {
    fn decode(ctx: Capabilities, reader: &mut Reader<'de>) -> Result<&'a [u8], DecodeError> {
        let (AuthDataForm::Long(data) | AuthDataForm::Short(data) | AuthDataForm::Terminated(data)) =
            reader.take_with(ctx)?;
        Ok(data)
    }
}
