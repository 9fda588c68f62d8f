//! A row in MySQL: a packet header and the values. A binary row has a zero and a bitmap of its NULLs between them.

use arrow_schema::Schema;
use protoenc::{EncodeError, FieldEncode, Writer};
use protoenc_mysql::{Binary, MAX_PACKET_LEN, Packet, Text, ValueType};

use super::{cell, columns, kernels};
use crate::batch::{Body, Dialect, put_or_size};
use crate::cell::Cell;
use crate::column::{Rows, Strings};
use crate::kind::Kind;
use crate::plan::Plan;
use crate::tile::{ALL_LATE, Late, Tile};
use crate::{Error, ErrorKind};

const HEADER_LEN: usize = 4;
const TEXT_NULL: u8 = 0xfb;

/// The zero, and the two bits that the bitmap leaves unused.
const BITS_BEFORE_NULLS: usize = 10;

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) plan: Plan,
    types: Vec<ValueType>,
    is_binary: bool,
}

impl Layout {
    pub(super) fn new(schema: &Schema, is_binary: bool) -> Result<Self, Error> {
        // With no more columns than this, a row without late cells also fits one packet.
        let plan = Plan::new(schema, u16::MAX.into())?;
        if plan.kinds.is_empty() {
            return Err(Error::new(ErrorKind::Unsupported, "a MySQL result needs at least one column"));
        }
        let types = columns::definitions(&plan).map(|column| column.value_type()).collect();
        Ok(Self { plan, types, is_binary })
    }
}

impl Dialect for Layout {
    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn head(&self) -> Vec<u8> {
        vec![0; if self.is_binary { (BITS_BEFORE_NULLS + self.types.len()).div_ceil(8) } else { 0 }]
    }

    fn numbers(&self, _: usize, kind: &Kind, words: &[i64], tile: &mut Tile) -> Late {
        if self.is_binary { kernels::binary(kind, words, tile) } else { kernels::text(kind, words, tile) }
    }

    fn strings(&self, _: usize, kind: &Kind, strings: Strings<'_>, rows: Rows<'_>, tile: &mut Tile) -> Late {
        if *kind == Kind::Uuid { ALL_LATE } else { tile.strings::<1>(strings, rows, false) }
    }

    #[inline]
    fn null(&self, index: usize, row: usize, tile: &mut Tile) {
        if self.is_binary { tile.mark(row, BITS_BEFORE_NULLS + index) } else { tile.push(row, [TEXT_NULL]) }
    }

    fn cell_len(&self, index: usize, cell: Cell<'_>) -> Result<usize, EncodeError> {
        cell::with_value(cell, &mut |value| match self.is_binary {
            true => Binary::encoded_len(&value, self.types[index]),
            false => Text::encoded_len(&value, ()),
        })
    }

    fn put_cell(&self, index: usize, cell: Cell<'_>, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        cell::with_value(cell, &mut |value| match self.is_binary {
            true => Binary::encode(&value, self.types[index], writer),
            false => Text::encode(&value, (), writer),
        })
    }

    fn header_len(&self) -> usize {
        HEADER_LEN
    }

    #[inline]
    fn header(&self, len: usize, sequence: &mut u8, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        let header = len as u32 | u32::from(*sequence) << 24;
        *sequence = sequence.wrapping_add(1);
        writer.put_array(header.to_le_bytes())
    }

    fn late_row(
        &self,
        body: &Body<'_, Self>,
        sequence: &mut u8,
        writer: Option<&mut Writer<'_>>,
    ) -> Result<usize, EncodeError> {
        let len = put_or_size(&Packet::new(*sequence, body), writer)?;
        *sequence = sequence.wrapping_add((len / (HEADER_LEN + MAX_PACKET_LEN) + 1) as u8);
        Ok(len)
    }
}
