//! DataRows beside arrow-pg, and binary COPY beside pgpq.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{RecordBatch, StringViewArray};
use arrow_pg::datatypes::{arrow_schema_to_pg_fields, encode_recordbatch};
use bytes::BytesMut;
use pgpq::ArrowToPostgresBinaryEncoder;
use pgwire_for_arrow::api::portal;
use pgwire_for_arrow::messages::Message;
use protoenc_arrow::postgres::{CopyEncoder, Format, RowEncoder};
use protoenc_benches::{Contest, Encoders, Entry, Fresh};

use super::batches::changed;
use super::{Table, by_row, several};

/// Both sides write whole messages into a buffer that is reused, as a connection's is.
pub fn rows(table: Table, format: Format, floor: f64) -> Contest {
    let (name, theirs) = match format {
        Format::TEXT => ("text", portal::Format::UnifiedText),
        _ => ("binary", portal::Format::UnifiedBinary),
    };
    let batches = several(table);
    let fields = Arc::new(arrow_schema_to_pg_fields(&batches[0].schema(), &theirs, None).unwrap());
    let ours = |batches: &[RecordBatch]| {
        let encoder = RowEncoder::new(&batches[0].schema(), &[format]).unwrap();
        move |batch: &RecordBatch, out: &mut BytesMut| _ = encoder.encode(batch, out).unwrap()
    };
    let arrow_pg = move |batch: &RecordBatch, out: &mut BytesMut| {
        encode_recordbatch(fields.clone(), batch.clone()).for_each(|row| row.unwrap().encode(out).unwrap());
    };
    let mut encoders = Encoders::new(format!("{}, PostgreSQL {name}", table.0))
        .with(Entry::PROTOENC, batches.clone(), ours(&batches))
        .with(Entry::peer("arrow-pg").floor(floor), batches.clone(), arrow_pg);
    if table.0 == super::LINEITEM.0 {
        let (viewed, encode): (Vec<_>, _) = (batches.iter().map(with_views).collect(), ours(&batches));
        let into_new = move |batch: &RecordBatch, out: &mut Fresh<BytesMut>| {
            out.0 = BytesMut::new();
            encode(batch, &mut out.0);
        };
        let first_batch = move |batch: &RecordBatch, out: &mut Fresh<BytesMut>| {
            out.0 = BytesMut::new();
            RowEncoder::new(batch.schema_ref(), &[format]).unwrap().encode(batch, &mut out.0).unwrap();
        };
        encoders = encoders
            .with(Entry::protoenc("protoenc, `Utf8View`"), viewed.clone(), ours(&viewed))
            .with(Entry::protoenc("protoenc, new buffer"), batches.clone(), into_new)
            .with(Entry::protoenc("protoenc, new buffer and encoder"), batches, first_batch);
    }
    by_row(encoders)
}

/// The same values with the strings as DataFusion reads them.
fn with_views(batch: &RecordBatch) -> RecordBatch {
    changed(batch, |array| Some(Arc::new(StringViewArray::from(array.as_string_opt::<i32>()?))))
}

pub fn copy(table: Table) -> Contest {
    let batches = several(table);
    let ours = CopyEncoder::binary(&batches[0].schema()).unwrap();
    let mut pgpq = ArrowToPostgresBinaryEncoder::try_new(&batches[0].schema()).unwrap();
    pgpq.write_header(&mut BytesMut::new()).unwrap();
    by_row(
        Encoders::new(format!("{}, binary COPY", table.0))
            .with(Entry::PROTOENC, batches.clone(), move |batch, out: &mut BytesMut| {
                _ = ours.encode(batch, out).unwrap()
            })
            .with(Entry::peer("pgpq").floor(1.8), batches, move |batch, out| pgpq.write_batch(batch, out).unwrap()),
    )
}
