//! The same batches and accept loop, with the version of pgwire that arrow-pg is built on doing the protocol.

use std::process::ExitCode;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_pg::datatypes::{arrow_schema_to_pg_fields, encode_recordbatch};
use async_trait::async_trait;
use bytes::BytesMut;
use futures::{StreamExt, stream};
use pgwire_for_arrow::api::query::SimpleQueryHandler;
use pgwire_for_arrow::api::results::{FieldFormat, FieldInfo, QueryResponse, Response};
use pgwire_for_arrow::api::{ClientInfo, NoopHandler, Type, portal};
use pgwire_for_arrow::error::PgWireResult;
use pgwire_for_arrow::messages::PgWireFrontendMessage;
use pgwire_for_arrow::messages::data::DataRow;
use pgwire_for_arrow::tokio::server::{negotiate_tls, process_message};
use protoenc_arrow::postgres::RowEncoder;
use protoenc_postgres::{FieldDescription, Format};
use tokio::net::TcpStream;

use super::{LINEITEM, SLICE_ROWS, parse, slices};
use crate::support::net::{self, BATCH, Failure};

/// What turns batches into pgwire's rows.
#[derive(Clone, Copy)]
pub enum Encoder {
    ArrowPg,
    Ours,
}

#[tokio::main]
pub async fn run(encoder: Encoder) -> ExitCode {
    net::serve(0, |socket| serve(socket, Arc::new(encoder))).await
}

/// pgwire's `process_socket` sends every 8 KiB. With a loop of its own, this server sends 64 KiB at a time.
async fn serve(socket: TcpStream, encoder: Arc<Encoder>) -> Result<(), Failure> {
    let Some(mut connection) = negotiate_tls::<String>(socket, None).await? else { return Ok(()) };
    connection.set_backpressure_boundary(BATCH);
    let noop = Arc::new(NoopHandler);
    while let Some(message) = connection.next().await.transpose()? {
        if let PgWireFrontendMessage::Terminate(_) = message {
            break;
        }
        let (startup, extended, copy, cancel) = (noop.clone(), noop.clone(), noop.clone(), noop.clone());
        process_message(message, &mut connection, startup, encoder.clone(), extended, copy, cancel).await?;
    }
    Ok(())
}

#[async_trait]
impl SimpleQueryHandler for Encoder {
    async fn do_query<C>(&self, _: &mut C, sql: &str) -> PgWireResult<Vec<Response>>
    where
        C: ClientInfo + Unpin + Send + Sync,
    {
        let (format, rows) = parse(sql.as_bytes());
        let response = match self {
            Self::ArrowPg => with_arrow_pg(format, rows)?,
            Self::Ours => with_our_encoder(format, rows),
        };
        Ok(vec![Response::Query(response)])
    }
}

fn with_arrow_pg(format: Format, rows: usize) -> PgWireResult<QueryResponse> {
    let format = if format == Format::TEXT { portal::Format::UnifiedText } else { portal::Format::UnifiedBinary };
    let fields = Arc::new(arrow_schema_to_pg_fields(LINEITEM.schema_ref(), &format, None)?);
    // It encodes a row at a time, so it takes whole batches.
    let (batches, schema) = (slices(rows, usize::MAX), fields.clone());
    Ok(QueryResponse::new(
        schema,
        stream::iter(batches.flat_map(move |batch| encode_recordbatch(fields.clone(), batch))),
    ))
}

fn with_our_encoder(format: Format, rows: usize) -> QueryResponse {
    let encoder = RowEncoder::new(LINEITEM.schema_ref(), &[format]).unwrap();
    let field = |field: &FieldDescription<'_>| {
        let data_type = Type::from_oid(field.type_oid).unwrap();
        FieldInfo::new(field.name.to_string(), None, None, data_type, FieldFormat::from(field.format.0))
    };
    let fields = encoder.description().fields.iter().map(field).collect();
    let mut buffer = BytesMut::new();
    let encode = move |slice: RecordBatch| {
        let mut rows = Vec::with_capacity(slice.num_rows());
        // The rows of a slice share one allocation, which the next slice takes over.
        buffer.reserve(2 * BATCH);
        let add_row = |values: &[u8]| {
            buffer.extend_from_slice(values);
            rows.push(Ok(DataRow::new(buffer.split(), slice.num_columns() as i16)));
        };
        encoder.encode_each(&slice, add_row).unwrap();
        rows
    };
    QueryResponse::new(Arc::new(fields), stream::iter(slices(rows, SLICE_ROWS).flat_map(encode)))
}
