//! Finding the tuples of a binary copy that arrives in pieces.

use protoenc::__plumbing::FeedBuffer;
use protoenc::{DecodeError, DecodeErrorKind, WireDecode};

use crate::{CopyHeader, CopyTrailer, CopyTuple, Limits, Values};

/// Reads the tuples of a binary copy from its pieces: the payloads of [`CopyData`](crate::CopyData), or reads of a file.
///
/// The pieces may be cut anywhere. A tuple that lies within one is borrowed from it, and only one that is cut is copied.
///
/// ```
/// use protoenc_postgres::{BinaryTuple, CopyReader};
///
/// let stream = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0\0\x01\0\0\0\x03pen\0\x01\0\0\0\x03ink\xff\xff";
/// let mut reader = CopyReader::new();
/// let mut names = Vec::new();
/// for mut piece in stream.chunks(7) {
///     while let Some(tuple) = reader.read::<BinaryTuple<[&str; 1]>>(&mut piece)? {
///         names.push(tuple.values[0].to_owned());
///     }
/// }
/// reader.finish()?;
/// assert_eq!(names, ["pen", "ink"]);
/// # Ok::<(), protoenc::DecodeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct CopyReader {
    max_len: usize,
    /// The header's flags and extension, once it has been read.
    header: Option<(u32, Vec<u8>)>,
    has_trailer: bool,
    /// The start of a header or a tuple that was cut.
    pending: FeedBuffer,
    scan: Scan,
    failure: Option<Box<DecodeError>>,
}

impl CopyReader {
    /// A reader at the start of a copy.
    pub fn new() -> Self {
        Self {
            max_len: Limits::default().large,
            header: None,
            has_trailer: false,
            pending: FeedBuffer::default(),
            scan: Scan::default(),
            failure: None,
        }
    }

    /// Sets the size of the largest tuple or header, which bounds the reader's memory. The default is 1 GiB less 2. A
    /// larger one is refused from its lengths, and no memory is reserved for bytes that have not arrived.
    #[must_use]
    pub fn with_max_len(mut self, max_len: usize) -> Self {
        self.max_len = max_len;
        self
    }

    /// Takes the next tuple off the front of `input`, as a [`CopyTuple`], a [`BinaryTuple`](crate::BinaryTuple) or a
    /// struct of your own. `None` means that all of `input` is used up: call again with the next piece.
    ///
    /// # Errors
    ///
    /// A whole tuple that is not a `T` is skipped, so the next call goes on after it; the error's offset counts from the
    /// start of that tuple. Any other error repeats: a bad header, count or length, or bytes after the trailer.
    #[inline]
    pub fn read<'de, 'input: 'de, T: WireDecode<'de, Context = ()>>(
        &'de mut self,
        input: &mut &'input [u8],
    ) -> Result<Option<T>, DecodeError> {
        self.next_tuple(input)?.map(T::decode_exact).transpose()
    }

    /// The header, once all of it has been read.
    pub fn header(&self) -> Option<CopyHeader<'_>> {
        self.header.as_ref().map(|(flags, extension)| CopyHeader { flags: *flags, extension })
    }

    /// Whether the trailer has been read. A file without one may have lost its last tuples.
    pub fn has_trailer(&self) -> bool {
        self.has_trailer
    }

    /// Checks that the copy may end here, as it does at a [`CopyDone`](crate::CopyDone). Like the server, it does not
    /// insist on the trailer.
    ///
    /// # Errors
    ///
    /// If the copy stops inside the header or a tuple, or an error has ended the reading.
    pub fn finish(&self) -> Result<(), DecodeError> {
        match (&self.failure, &self.header, self.pending.waiting()) {
            (Some(error), ..) => Err(DecodeError::clone(error)),
            (None, Some(_), []) => Ok(()),
            (None, Some(_), start) => CopyTuple::<Values<'_>>::decode(start).map(drop),
            (None, None, start) => CopyHeader::decode(start).map(drop),
        }
    }

    fn next_tuple<'de, 'input: 'de>(&'de mut self, input: &mut &'input [u8]) -> Result<Option<&'de [u8]>, DecodeError> {
        let Self { max_len, header, has_trailer, pending, scan, failure } = self;
        if let Some(error) = failure {
            return Err(DecodeError::clone(error));
        }
        let mut fail = |error: DecodeError| DecodeError::clone(failure.insert(Box::new(error)));

        if header.is_none() {
            let bytes = gather(pending, input, |start| header_len(start, *max_len)).map_err(&mut fail)?;
            let Some(bytes) = bytes else { return Ok(None) };
            let CopyHeader { flags, extension } = CopyHeader::decode_exact(bytes)?;
            *header = Some((flags, extension.to_vec()));
        }
        if !*has_trailer {
            let bytes = gather(pending, input, |start| scan.tuple_len(start, *max_len)).map_err(&mut fail)?;
            let Some(bytes) = bytes else { return Ok(None) };
            *has_trailer = std::mem::take(scan).is_trailer;
            if !*has_trailer {
                return Ok(Some(bytes));
            }
        }
        if input.is_empty() { Ok(None) } else { Err(fail(DecodeError::custom("bytes follow the copy's trailer"))) }
    }
}

impl Default for CopyReader {
    fn default() -> Self {
        Self::new()
    }
}

/// Takes one header or tuple from what is `pending` and then from `input`, or else moves all of `input` to `pending`.
///
/// Given its start, `measure` returns its size, or a lower bound that lies beyond that start.
#[inline]
fn gather<'de, 'input: 'de>(
    pending: &'de mut FeedBuffer,
    input: &mut &'input [u8],
    mut measure: impl FnMut(&[u8]) -> Result<usize, DecodeError>,
) -> Result<Option<&'de [u8]>, DecodeError> {
    if pending.waiting().is_empty() {
        pending.compact();
        if let Some((whole, rest)) = input.split_at_checked(measure(input)?) {
            *input = rest;
            return Ok(Some(whole));
        }
    }
    loop {
        let len = measure(pending.waiting())?;
        let missing = len - pending.waiting().len();
        if missing == 0 {
            return Ok(Some(pending.take(len)));
        }
        if input.is_empty() {
            return Ok(None);
        }
        let (more, rest) = input.split_at(missing.min(input.len()));
        pending.push(more);
        *input = rest;
    }
}

fn header_len(start: &[u8], max_len: usize) -> Result<usize, DecodeError> {
    let (len, flags) = match CopyHeader::decode(start) {
        Ok((header, rest)) => (start.len() - rest.len(), header.flags),
        Err(error) => (start.len().saturating_add(error.needed().ok_or(error)?), 0),
    };
    if len > max_len {
        return Err(DecodeError::new(DecodeErrorKind::TooLong).in_field(&"CopyHeader.extension"));
    }
    if flags >> 16 != 0 {
        let error = DecodeError::custom_owned(format_args!("{flags:#010x} has bits that change the format"));
        return Err(error.in_field(&"CopyHeader.flags"));
    }
    Ok(len)
}

/// How far the lengths in a tuple have been followed. Decoding it again for each piece would take quadratic time.
#[derive(Clone, Copy, Debug, Default)]
struct Scan {
    /// The size of the count and of the first `seen` values, or 0 before the count.
    len: usize,
    seen: u16,
    count: u16,
    is_trailer: bool,
}

impl Scan {
    #[inline]
    fn tuple_len(&mut self, start: &[u8], max_len: usize) -> Result<usize, DecodeError> {
        if self.len == 0 {
            let Some(&count) = start.first_chunk() else { return Ok(2) };
            match u16::try_from(i16::from_be_bytes(count)) {
                Ok(count) => self.count = count,
                Err(_) if CopyTrailer::decode(start).is_ok() => self.is_trailer = true,
                Err(_) => return Err(in_tuple(DecodeError::new(DecodeErrorKind::InvalidLength))),
            }
            self.len = 2;
        }
        while self.seen < self.count {
            let refuse = |kind| Err(in_tuple(DecodeError::new(kind).at_index(self.seen.into())));
            let Some(&field) = start.get(self.len..).and_then(<[u8]>::first_chunk) else {
                return Ok(self.len.saturating_add(4));
            };
            let value_len = match i32::from_be_bytes(field) {
                ..-1 => return refuse(DecodeErrorKind::InvalidLength),
                len => usize::try_from(len).unwrap_or(0),
            };
            match (self.len + 4).checked_add(value_len).filter(|len| *len <= max_len) {
                Some(len) => self.len = len,
                None => return refuse(DecodeErrorKind::TooLong),
            }
            self.seen += 1;
        }
        Ok(self.len)
    }
}

#[cold]
fn in_tuple(error: DecodeError) -> DecodeError {
    error.in_field(&"CopyTuple.values")
}
