//! Any message of pgoutput, and the state that reading one needs.

use protoenc::{DecodeError, EncodeError, FieldEncode, WireDecode, WireEncode, Writer};

use super::*;

/// Declares the messages once for both directions, which differ in that only decoding needs a context.
macro_rules! logical_messages {
    (
        plain { $($plain_tag:literal $plain:ident $(<$lifetime:lifetime>)?,)* }
        with_xid { $($tag:literal $with_xid:ident,)* }
    ) => {
        /// Any message of the plugin `pgoutput`, in versions 1 to 4 of its protocol. A [`LogicalDecoder`] reads them.
        ///
        /// # Streams
        ///
        /// Between a [`StreamStart`] and a [`StreamStop`], changes and descriptions carry an `xid` that they lack
        /// elsewhere, and nothing in their bytes says so. On their own, those types therefore take a context: `true`
        /// inside a stream. This enum needs none to be encoded, since it writes each `xid` that is `Some`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode)]
        #[non_exhaustive]
        pub enum LogicalMessage<'a> {
            $(#[doc = concat!("`", $plain_tag, "`")] $plain($plain $(<$lifetime>)?),)*
            $(#[doc = concat!("`", $tag, "`")] $with_xid(#[wire(with = ToldByXid)] $with_xid<'a>),)*
        }

        impl LogicalMessage<'_> {
            /// The name of the variant.
            pub const fn name(&self) -> &'static str {
                match self {
                    $(Self::$plain(_) => stringify!($plain),)*
                    $(Self::$with_xid(_) => stringify!($with_xid),)*
                }
            }
        }

        #[inline]
        fn decode(is_in_stream: bool, bytes: &[u8]) -> Result<LogicalMessage<'_>, DecodeError> {
            match bytes.first().copied().map(char::from) {
                $(Some($plain_tag) => $plain::decode_exact(bytes).map(LogicalMessage::$plain),)*
                $(Some($tag) => $with_xid::decode_exact_with(is_in_stream, bytes).map(LogicalMessage::$with_xid),)*
                _ => Err(unknown(bytes)),
            }
        }

        $(impl<'a> FieldEncode<$with_xid<'a>> for ToldByXid {
            const ONE_PASS: bool = true;

            #[inline]
            fn encoded_len(message: &$with_xid<'a>, (): ()) -> Result<usize, EncodeError> {
                message.encoded_len_with(message.xid.is_some())
            }

            #[inline]
            fn encode(message: &$with_xid<'a>, (): (), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                writer.put_with(message.xid.is_some(), message)
            }
        })*
    };
}

logical_messages! {
    plain {
        'B' Begin,
        'C' Commit,
        'O' Origin<'a>,
        'S' StreamStart,
        'E' StreamStop,
        'c' StreamCommit,
        'A' StreamAbort,
        'b' BeginPrepare<'a>,
        'P' Prepare<'a>,
        'p' StreamPrepare<'a>,
        'K' CommitPrepared<'a>,
        'r' RollbackPrepared<'a>,
    }
    with_xid {
        'R' Relation,
        'Y' CustomType,
        'I' Insert,
        'U' Update,
        'D' Delete,
        'T' Truncate,
        'M' CustomMessage,
    }
}

/// Writes a message as inside a stream if it has an `xid`.
struct ToldByXid;

#[cold]
fn unknown(bytes: &[u8]) -> DecodeError {
    let error = match bytes.first() {
        Some(tag) => DecodeError::custom_owned(format_args!("pgoutput has no message `{}`", tag.escape_ascii())),
        None => DecodeError::incomplete(1),
    };
    error.in_field(&"LogicalMessage")
}

/// Reads pgoutput's messages in the order in which they were sent. Use a new one for each `START_REPLICATION`.
///
/// All that it remembers is whether a [stream](LogicalMessage#streams) is open. It needs no protocol version, and does
/// not judge whether the messages make sense in their order.
///
/// ```
/// use protoenc_postgres::replication::{LogicalDecoder, LogicalMessage, TupleValue};
///
/// let mut decoder = LogicalDecoder::new();
/// decoder.decode(b"S\0\0\x02\xbc\x01")?;
/// assert_eq!(decoder.stream_xid(), Some(700));
///
/// let LogicalMessage::Insert(insert) = decoder.decode(b"I\0\0\x02\xbd\0\0\x40\0N\0\x01n")? else { panic!() };
/// assert_eq!((insert.xid, insert.relation_oid), (Some(701), 16384));
/// assert!(insert.new.iter().eq([TupleValue::Null]));
/// # Ok::<(), protoenc::DecodeError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct LogicalDecoder {
    stream_xid: Option<u32>,
}

impl LogicalDecoder {
    /// A decoder that is outside any stream.
    pub const fn new() -> Self {
        Self { stream_xid: None }
    }

    /// Reads the message that is all of an [`XLogData`]'s `data`, and borrows from it.
    ///
    /// # Errors
    ///
    /// If the message is unknown or malformed. The decoder stays as it was.
    pub fn decode<'a>(&mut self, data: &'a [u8]) -> Result<LogicalMessage<'a>, DecodeError> {
        let message = decode(self.stream_xid.is_some(), data)?;
        match message {
            LogicalMessage::StreamStart(start) => self.stream_xid = Some(start.xid),
            LogicalMessage::StreamStop(_) => self.stream_xid = None,
            _ => {}
        }
        Ok(message)
    }

    /// The transaction whose stream is open, if any. The `xid` of a change in it may be one of its subtransactions.
    pub const fn stream_xid(&self) -> Option<u32> {
        self.stream_xid
    }
}
