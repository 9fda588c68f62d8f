//! Codecs for tokio-util's `Framed`.
//!
//! ```
//! use bytes::BytesMut;
//! use protoenc::tokio::{FrameCodec, WireCodec};
//! use protoenc::{WireDecode, WireEncode};
//! use tokio_util::codec::{Decoder, Encoder};
//!
//! #[derive(WireEncode, WireDecode)]
//! struct Owned(#[wire(len = u8)] String);
//!
//! #[derive(WireEncode, WireDecode)]
//! struct Borrowed<'a>(#[wire(len = u8)] &'a str);
//!
//! let (mut codec, mut buffer) = (WireCodec::<Owned>::new().max_len(1024), BytesMut::new());
//! codec.encode(Borrowed("one"), &mut buffer)?;
//! codec.encode(Borrowed("two"), &mut buffer)?;
//! assert_eq!(codec.decode(&mut buffer)?.unwrap().0, "one");
//!
//! let frame = FrameCodec::<Borrowed>::new().decode(&mut buffer)?.unwrap();
//! assert_eq!(frame.message()?.0, "two");
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! An [`EncodeError`](crate::EncodeError) or a [`DecodeError`] comes inside the `io::Error`. A message has to show
//! where it ends: a `rest` field outside any length would take whatever has arrived.

use core::fmt;
use core::marker::PhantomData;
use std::io;

use bytes::{Buf, Bytes, BytesMut};
use tokio_util::codec::{Decoder, Encoder};

use super::plumbing::Trimmer;
use super::progress::{Limits, Nesting, Progress};
use crate::decode::{Borrowing, Source, WireDecode};
use crate::encode::{WireEncode, encode_at_most};
use crate::error::DecodeError;

/// Gives a buffer's memory back if a huge message has made it large and little is left in it, for a codec of your own.
/// A buffer of over 256 KiB is replaced by one of 8 KiB, which is what `Framed` starts with, so do not call this on one
/// that you have made larger on purpose.
#[inline]
pub fn release_excess(buffer: &mut BytesMut) {
    Trimmer::new().trim(buffer);
}

macro_rules! codec {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        pub struct $name<T, C = ()> {
            ctx: C,
            progress: Progress,
            input: Trimmer,
            output: Trimmer,
            message: PhantomData<fn() -> T>,
        }

        impl<T> $name<T> {
            /// A codec for messages of up to 16 MiB that take no context.
            pub const fn new() -> Self {
                Self::new_with(())
            }
        }

        impl<T, C: Copy> $name<T, C> {
            /// A codec for messages of up to 16 MiB, which get this context.
            pub const fn new_with(ctx: C) -> Self {
                let (input, output) = (Trimmer::new(), Trimmer::new());
                Self { ctx, progress: Progress::new(Limits::DEFAULT), input, output, message: PhantomData }
            }

            /// Sets the size of the largest message, in both directions. One that claims more is refused from its
            /// header.
            #[must_use]
            pub const fn max_len(self, max_len: usize) -> Self {
                Self { progress: Progress::new(Limits { max_len, ..self.progress.limits }), ..self }
            }

            /// Sets the budget for finding the end of a message that arrives in pieces, as
            /// [`MessageReader::max_passes`](crate::io::MessageReader::max_passes) does.
            #[must_use]
            pub const fn max_passes(self, max_passes: usize) -> Self {
                Self { progress: Progress::new(Limits { max_passes, ..self.progress.limits }), ..self }
            }

            /// Sets how deep derived types may nest in a message that is read, as
            /// [`Source::max_depth`] does.
            #[must_use]
            pub const fn max_depth(self, max_depth: u32) -> Self {
                Self { progress: Progress::new(self.progress.limits.with_max_depth(max_depth)), ..self }
            }

            /// Sets how many bytes of stack reading a recursive type may take, as
            /// [`Source::max_stack`] does.
            #[must_use]
            pub const fn max_stack(self, bytes: usize) -> Self {
                Self { progress: Progress::new(self.progress.limits.with_max_stack(bytes)), ..self }
            }

            /// The context.
            pub const fn context(&self) -> C {
                self.ctx
            }

            /// Changes the context for the messages from here on, as after a handshake.
            pub fn set_context(&mut self, ctx: C) {
                (self.ctx, self.progress) = (ctx, Progress::new(self.progress.limits));
            }
        }

        impl<T> Default for $name<T> {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<T, C: Copy> Clone for $name<T, C> {
            fn clone(&self) -> Self {
                Self { progress: Progress::new(self.progress.limits), ..Self::new_with(self.ctx) }
            }
        }

        impl<T, C: fmt::Debug> fmt::Debug for $name<T, C> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let Limits { max_len, max_passes, nesting: Nesting { max_depth, max_stack } } = self.progress.limits;
                let mut fields = f.debug_struct(stringify!($name));
                fields.field("ctx", &self.ctx).field("max_len", &max_len).field("max_passes", &max_passes);
                fields.field("max_depth", &max_depth).field("max_stack", &max_stack).finish()
            }
        }

        impl<T, M: WireEncode<Context = C>, C: Copy> Encoder<M> for $name<T, C> {
            type Error = io::Error;

            fn encode(&mut self, message: M, buffer: &mut BytesMut) -> io::Result<()> {
                let max_len = self.progress.limits.max_len;
                self.output.append(buffer, |buffer| encode_at_most(&message, self.ctx, max_len, buffer))?;
                Ok(())
            }
        }
    };
}

codec! {
    /// Decodes messages of a type `T` that owns its data, and encodes any message with the context `C`.
    WireCodec
}

impl<T: for<'de> WireDecode<'de, Context = C>, C: Copy> Decoder for WireCodec<T, C> {
    type Item = T;
    type Error = io::Error;

    fn decode(&mut self, buffer: &mut BytesMut) -> io::Result<Option<T>> {
        let Some((message, len)) = self.progress.attempt::<T>(self.ctx, buffer)? else {
            self.input.wait(buffer);
            return Ok(None);
        };
        self.input.take(buffer, len, Buf::advance);
        Ok(Some(message))
    }

    fn decode_eof(&mut self, buffer: &mut BytesMut) -> io::Result<Option<T>> {
        match self.decode(buffer)? {
            None if !buffer.is_empty() => Err(self.progress.cut_short::<T>(self.ctx, buffer).into()),
            message => Ok(message),
        }
    }
}

codec! {
    /// Cuts the stream into [`Frame`]s that each hold a checked `T`, and encodes any message with the context `C`. It
    /// suits a `T` that borrows, or whose `Bytes` fields should share the buffer.
    FrameCodec
}

impl<T, C: Copy> Decoder for FrameCodec<T, C>
where
    T: for<'de> Borrowing<'de, Message: WireDecode<'de, Context = C>>,
{
    type Item = Frame<T, C>;
    type Error = io::Error;

    fn decode(&mut self, buffer: &mut BytesMut) -> io::Result<Option<Frame<T, C>>> {
        let found = self.progress.attempt::<<T as Borrowing<'_>>::Message>(self.ctx, buffer)?;
        let Some(len) = found.map(|(_, len)| len) else {
            self.input.wait(buffer);
            return Ok(None);
        };
        let (bytes, nesting) = (self.input.split(buffer, len), self.progress.limits.nesting);
        Ok(Some(Frame { bytes, nesting, ctx: self.ctx, message: PhantomData }))
    }

    fn decode_eof(&mut self, buffer: &mut BytesMut) -> io::Result<Option<Frame<T, C>>> {
        match self.decode(buffer)? {
            None if !buffer.is_empty() => {
                Err(self.progress.cut_short::<<T as Borrowing<'_>>::Message>(self.ctx, buffer).into())
            }
            frame => Ok(frame),
        }
    }
}

/// The bytes of one message, from a [`FrameCodec`].
pub struct Frame<T, C = ()> {
    bytes: Bytes,
    nesting: Nesting,
    ctx: C,
    message: PhantomData<fn() -> T>,
}

impl<T, C: Copy> Frame<T, C> {
    /// The message, borrowing from the frame. The codec has decoded these bytes once, so this fails only if a codec of
    /// your own changes its mind.
    pub fn message<'de>(&'de self) -> Result<T::Message, DecodeError>
    where
        T: Borrowing<'de, Message: WireDecode<'de, Context = C>>,
    {
        self.nesting.limit(Source::shared(&self.bytes)).decode_exact_with(self.ctx)
    }

    /// The message as it arrived.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The message as it arrived.
    pub fn into_bytes(self) -> Bytes {
        self.bytes
    }
}

impl<T, C: Copy> Clone for Frame<T, C> {
    fn clone(&self) -> Self {
        Self { bytes: self.bytes.clone(), ..*self }
    }
}

impl<T, C> fmt::Debug for Frame<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Frame").field(&self.bytes).finish()
    }
}
