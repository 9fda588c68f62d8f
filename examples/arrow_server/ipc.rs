//! Checks the lengths in an Arrow file before it is read. arrow-ipc allocates whatever they say, and an allocation
//! that fails ends the process.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use crate::support::net::Failure;

/// Each message starts with this, but in files from before Arrow 0.15.
pub const MARKER: &[u8] = b"\xff\xff\xff\xff";

const DAMAGED: &str = "it is damaged or cut short";

/// A file's footer says where its messages are.
pub fn check_file(file: &File) -> Result<(), Failure> {
    const TRAILER_LEN: i64 = 10;
    let input = Input::new(file)?;
    let footer_len = input.i32_at(input.len - TRAILER_LEN)?.into();
    let footer = input.bytes(input.len - TRAILER_LEN - footer_len, footer_len)?;
    let footer = arrow_ipc::root_as_footer(&footer).map_err(|_| DAMAGED)?;
    for block in [footer.dictionaries(), footer.recordBatches()].into_iter().flatten().flatten() {
        let body = input.end_of(block.offset(), block.metaDataLength().into())?;
        input.end_of(body, block.bodyLength())?;
        input.check_message(block.offset(), Some(body))?;
    }
    Ok(())
}

/// A stream's messages follow one another, up to an empty one or the end.
pub fn check_stream(file: &File) -> Result<(), Failure> {
    let (input, mut next) = (Input::new(file)?, Some(0));
    while let Some(start) = next.filter(|&start| start < input.len) {
        next = input.check_message(start, None)?;
    }
    Ok(())
}

struct Input<'a> {
    file: &'a File,
    len: i64,
}

impl<'a> Input<'a> {
    fn new(file: &'a File) -> Result<Self, Failure> {
        Ok(Self { file, len: file.metadata()?.len().try_into()? })
    }

    /// Returns where the message ends, unless it is empty. Its `body` follows its header, or is where a footer says.
    fn check_message(&self, start: i64, body: Option<i64>) -> Result<Option<i64>, Failure> {
        let start = if self.bytes(start, 4)? == MARKER { start + 4 } else { start };
        let header_len = self.i32_at(start)?.into();
        if header_len == 0 {
            return Ok(None);
        }
        let (header, body) = (self.bytes(start + 4, header_len)?, body.unwrap_or(start + 4 + header_len));
        let message = arrow_ipc::root_as_message(&header).map_err(|_| DAMAGED)?;
        let batch = message.header_as_record_batch().or_else(|| message.header_as_dictionary_batch()?.data());
        let compressed = batch.filter(|batch| batch.compression().is_some()).and_then(|batch| batch.buffers());
        for buffer in compressed.into_iter().flatten().filter(|buffer| buffer.length() != 0) {
            // It starts with its full length, or with -1 if it is stored as it is.
            let full_len = self.bytes(self.end_of(body, buffer.offset())?, 8)?;
            let full_len = i64::from_le_bytes(full_len[..].try_into()?).max(0);
            Vec::<u8>::new().try_reserve_exact(full_len.try_into()?).map_err(|_| "a batch is too large for memory")?;
        }
        self.end_of(body, message.bodyLength()).map(Some)
    }

    /// Fails unless the range is inside the file.
    fn end_of(&self, start: i64, len: i64) -> Result<i64, Failure> {
        Ok(start.checked_add(len).filter(|&end| start >= 0 && len >= 0 && end <= self.len).ok_or(DAMAGED)?)
    }

    fn bytes(&self, start: i64, len: i64) -> Result<Vec<u8>, Failure> {
        self.end_of(start, len)?;
        let (mut file, mut bytes) = (self.file, vec![0; len.try_into()?]);
        file.seek(SeekFrom::Start(start as u64))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn i32_at(&self, start: i64) -> Result<i32, Failure> {
        Ok(i32::from_le_bytes(self.bytes(start, 4)?[..].try_into()?))
    }
}
