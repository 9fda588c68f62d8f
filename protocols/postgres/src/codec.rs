//! A tokio-util codec for either end of a connection.

use std::fmt;

use bytes::{Bytes, BytesMut};
use protoenc::__plumbing::{Trimmer, hung_up};
use protoenc::WireEncode;
use tokio_util::codec::{Decoder, Encoder};

use crate::framing::{Framing, Kind, Step};
use crate::{Direction, Error, Limits, Message};

/// One end of a connection, for [`tokio_util::codec::Framed`].
///
/// It decodes the other side's bytes into [`Frame`]s. It encodes any message, a row type of your own included, and
/// follows what it has encoded as a [`Conversation`](crate::Conversation) would. Its [`Limits`] hold in both
/// directions, no memory is reserved for bytes that have not arrived, and the buffers shrink after a huge message.
///
/// Once the client is authenticated, messages may also be encoded straight into `Framed::write_buffer_mut`.
///
/// ```
/// use bytes::BytesMut;
/// use protoenc_postgres::{Codec, Message, StartupMessage, StartupParameter};
/// use tokio_util::codec::{Decoder, Encoder};
///
/// let mut wire = BytesMut::new();
/// Codec::client().encode(StartupMessage::new(&[StartupParameter::new("user", "app")]), &mut wire)?;
///
/// let frame = Codec::server().decode(&mut wire)?.unwrap();
/// let Message::StartupMessage(startup) = frame.message()? else { panic!() };
/// assert_eq!(startup.get("user").unwrap(), "app");
/// # Ok::<(), protoenc_postgres::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Codec {
    /// The side that this end is.
    side: Direction,
    framing: Framing,
    input: Trimmer,
    output: Trimmer,
}

impl Codec {
    /// The server's end of a new connection.
    pub fn server() -> Self {
        Self { side: Direction::Server, framing: Framing::default(), input: Trimmer::new(), output: Trimmer::new() }
    }

    /// The client's end of a new connection.
    pub fn client() -> Self {
        Self { side: Direction::Client, framing: Framing::default(), input: Trimmer::new(), output: Trimmer::new() }
    }

    /// Sets the largest frames to read and write.
    #[must_use]
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.framing.limits = limits;
        self
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.framing.limits
    }

    /// Whether this end must speak before the other side's next bytes have a meaning: a client must open, and a server
    /// must answer an encryption request or name an authentication method. To decode such bytes sooner is an error.
    pub fn must_speak(&self) -> bool {
        self.framing.awaits_peer(self.side.opposite())
    }

    /// Follows the messages that this end is about to send. Nothing changes unless all of them are acceptable.
    #[inline]
    fn follow(&mut self, mut written: &[u8]) -> Result<(), Error> {
        let mut framing = self.framing;
        while let Some(&tag) = written.first() {
            match framing.step(self.side, written)? {
                Step::Frame(_, len) => written = &written[len..],
                // A client that knows its server may send the password unasked, to save a round trip.
                Step::Early if self.side == Direction::Client && tag == b'p' => break,
                Step::Early | Step::Incomplete => return Err(Error::Unexpected { direction: self.side, tag }),
            }
        }
        self.framing = framing;
        Ok(())
    }
}

impl Decoder for Codec {
    type Item = Frame;
    type Error = Error;

    fn decode(&mut self, input: &mut BytesMut) -> Result<Option<Frame>, Error> {
        let direction = self.side.opposite();
        match self.framing.step(direction, input)? {
            Step::Frame(kind, len) => Ok(Some(Frame { kind, bytes: self.input.split(input, len) })),
            Step::Incomplete => {
                self.input.wait(input);
                Ok(None)
            }
            // Waiting would let the peer fill the buffer with bytes that no limit applies to.
            Step::Early => Err(Error::Unexpected { direction, tag: input[0] }),
        }
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> Result<Option<Frame>, Error> {
        let frame = self.decode(input)?;
        if frame.is_none() && !input.is_empty() {
            return Err(hung_up(self.side.opposite(), input.len()).into());
        }
        Ok(frame)
    }
}

impl<M: WireEncode<Context = ()>> Encoder<M> for Codec {
    type Error = Error;

    #[inline]
    fn encode(&mut self, message: M, output: &mut BytesMut) -> Result<(), Error> {
        let start = output.len();
        self.output.append(output, |output| message.encode(output))?;
        self.follow(&output[start..]).inspect_err(|_| output.truncate(start))
    }
}

/// One whole message, not yet decoded.
#[derive(Clone, PartialEq, Eq)]
pub struct Frame {
    kind: Kind,
    bytes: Bytes,
}

impl Frame {
    /// Decodes the message, which borrows from this frame.
    ///
    /// # Errors
    ///
    /// [`Error::Malformed`], which leaves the connection usable.
    #[inline]
    pub fn message(&self) -> Result<Message<'_>, Error> {
        self.kind.decode(&self.bytes)
    }

    /// The message's bytes with its header, to decode as a row type of your own or to pass on as they are.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The same bytes, without a copy.
    #[inline]
    pub fn into_bytes(self) -> Bytes {
        self.bytes
    }
}

/// Shows the message rather than the bytes, which may be a password.
impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Frame").field(&self.message()).finish()
    }
}
