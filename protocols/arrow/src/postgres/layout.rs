//! A row in PostgreSQL: a header, a count, and each value behind its length.

use arrow_schema::Schema;
use protoenc::{EncodeError, FieldEncode, List, WireEncode, Writer};
use protoenc_postgres::{ByFormat, FieldDescription, Format, Type};

use super::kernels;
use super::types::{MOST_DIMENSIONS, column_type};
use crate::batch::{Body, Dialect, put_or_size};
use crate::cell::Cell;
use crate::column::{Rows, Strings};
use crate::kind::Kind;
use crate::plan::{Plan, unsupported};
use crate::tile::{ALL_LATE, Late, Tile};
use crate::{Error, ErrorKind};

#[derive(Clone, Debug)]
pub(super) struct Table {
    pub(super) plan: Plan,
    types: Vec<(Type, i32)>,
    pub(super) formats: Vec<Format>,
}

impl Table {
    pub(super) fn new(schema: &Schema, formats: &[Format], most_columns: usize) -> Result<Self, Error> {
        let plan = Plan::new(schema, most_columns)?;
        let (given, count) = (formats.len(), plan.kinds.len());
        let Some(formats) = Format::expand(List::new(formats), count).map(Vec::from_iter) else {
            return Err(Error::new(ErrorKind::Formats, format_args!("there are {given} formats for {count} columns")));
        };
        let types = plan.fields.iter().zip(&plan.kinds).zip(&formats).map(|((field, kind), &format)| {
            if format != Format::TEXT && format != Format::BINARY {
                let message = format!("the format {} is neither 0 (text) nor 1 (binary)", format.0);
                return Err(Error::new(ErrorKind::Formats, message).in_column(field.name()));
            }
            if field.name().contains('\0') {
                return Err(unsupported(field, "the name has a NUL"));
            }
            column_type(kind)
                .ok_or_else(|| unsupported(field, format_args!("an array has at most {MOST_DIMENSIONS} dimensions")))
        });
        Ok(Self { types: types.collect::<Result<_, _>>()?, formats, plan })
    }

    pub(super) fn columns(&self) -> Vec<FieldDescription<'_>> {
        let columns = self.plan.fields.iter().zip(&self.types).zip(&self.formats);
        let fields = columns.map(|((field, &(data_type, type_modifier)), &format)| FieldDescription {
            type_modifier,
            format,
            ..FieldDescription::new(field.name(), data_type)
        });
        fields.collect()
    }
}

/// What is around each row. The number is the message's first byte.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub(super) enum Framing {
    Bare,
    DataRow = b'D',
    CopyData = b'd',
}

#[derive(WireEncode)]
#[wire(big)]
struct Message<'a, B> {
    tag: u8,
    #[wire(len = i32, includes_self)]
    body: &'a B,
}

pub(super) struct Layout<'a> {
    pub(super) table: &'a Table,
    pub(super) framing: Framing,
}

impl Dialect for Layout<'_> {
    fn plan(&self) -> &Plan {
        &self.table.plan
    }

    fn head(&self) -> Vec<u8> {
        (self.table.formats.len() as u16).to_be_bytes().into()
    }

    fn numbers(&self, index: usize, kind: &Kind, words: &[i64], tile: &mut Tile) -> Late {
        match self.table.formats[index] {
            Format::TEXT => kernels::text(kind, words, tile),
            _ => kernels::binary(kind, words, tile),
        }
    }

    fn strings(&self, index: usize, kind: &Kind, strings: Strings<'_>, rows: Rows<'_>, tile: &mut Tile) -> Late {
        let is_text = matches!(kind, Kind::Text | Kind::Json);
        if is_text || self.table.formats[index] == Format::BINARY {
            tile.strings::<4>(strings, rows, is_text)
        } else {
            ALL_LATE
        }
    }

    #[inline]
    fn null(&self, _: usize, row: usize, tile: &mut Tile) {
        tile.push(row, (-1_i32).to_be_bytes());
    }

    fn cell_len(&self, index: usize, cell: Cell<'_>) -> Result<usize, EncodeError> {
        ByFormat::encoded_len(&cell, self.table.formats[index])
    }

    fn put_cell(&self, index: usize, cell: Cell<'_>, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        ByFormat::encode(&cell, self.table.formats[index], writer)
    }

    fn header_len(&self) -> usize {
        if self.framing == Framing::Bare { 0 } else { 5 }
    }

    #[inline]
    fn header(&self, len: usize, _: &mut u8, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        if self.framing == Framing::Bare {
            return Ok(());
        }
        writer.put_u8(self.framing as u8)?;
        writer.put_array((len as u32 + 4).to_be_bytes())
    }

    fn late_row(
        &self,
        body: &Body<'_, Self>,
        _: &mut u8,
        writer: Option<&mut Writer<'_>>,
    ) -> Result<usize, EncodeError> {
        match self.framing {
            Framing::Bare => put_or_size(body, writer),
            tag => put_or_size(&Message { tag: tag as u8, body }, writer),
        }
    }
}
