//! Files to serve, and clients to read them with.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch};
use arrow_ipc::writer::{FileWriter, IpcWriteOptions, StreamWriter};
use mysql::prelude::Queryable;
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;
use protoenc_conformance::process::Example;
use tempfile::TempDir;
use tokio_postgres::{Client, NoTls, SimpleQueryMessage};

use crate::mysql_programs;

/// A temporary folder of files.
pub struct Files(TempDir);

impl Files {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn parquet(&self, name: &str, batches: &[RecordBatch], properties: WriterProperties) {
        let mut writer = ArrowWriter::try_new(self.create(name), batches[0].schema(), Some(properties)).unwrap();
        batches.iter().for_each(|batch| writer.write(batch).unwrap());
        writer.close().unwrap();
    }

    pub fn arrow(&self, name: &str, batches: &[RecordBatch]) {
        self.arrow_with(name, batches, IpcWriteOptions::default());
    }

    pub fn arrow_with(&self, name: &str, batches: &[RecordBatch], options: IpcWriteOptions) {
        let mut writer = FileWriter::try_new_with_options(self.create(name), &batches[0].schema(), options).unwrap();
        batches.iter().for_each(|batch| writer.write(batch).unwrap());
        writer.finish().unwrap();
    }

    pub fn arrow_stream(&self, name: &str, batches: &[RecordBatch]) {
        let mut writer = StreamWriter::try_new(self.create(name), &batches[0].schema()).unwrap();
        batches.iter().for_each(|batch| writer.write(batch).unwrap());
        writer.finish().unwrap();
    }

    fn create(&self, name: &str) -> File {
        File::create(self.path(name)).unwrap()
    }

    /// Serves all the files. With a protocol named, a busy machine cannot make one client look like the other.
    pub fn serve(&self, protocol: &str) -> Example {
        self.serve_with(&["--protocol", protocol])
    }

    pub fn serve_with(&self, options: &[&str]) -> Example {
        let files = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path().display().to_string());
        let files: Vec<_> = files.collect();
        let args: Vec<_> = options.iter().copied().chain(files.iter().map(String::as_str)).collect();
        // Left to itself, glibc keeps some tens of freed batches, which would hide how many the server holds. And a
        // backtrace for each damaged file would be slow.
        Example::start_with_env("arrow_server", &args, &[("MALLOC_MMAP_THRESHOLD_", "131072"), ("RUST_BACKTRACE", "0")])
    }
}

pub fn batch<const N: usize>(columns: [(&str, ArrayRef); N]) -> RecordBatch {
    RecordBatch::try_from_iter(columns).unwrap()
}

/// One column, `id`, that counts from 0, in batches of these sizes.
pub fn ids(sizes: &[i64]) -> Vec<RecordBatch> {
    let mut end = 0;
    let next = |size| {
        end += size;
        batch([("id", Arc::new(Int64Array::from_iter_values(end - size..end)))])
    };
    sizes.iter().map(next).collect()
}

pub async fn postgres(server: &Example) -> Client {
    let mut config = tokio_postgres::Config::new();
    connect(config.port(server.port()).user("guest")).await.unwrap()
}

pub async fn connect(config: &mut tokio_postgres::Config) -> Result<Client, tokio_postgres::Error> {
    let (client, connection) = config.host("127.0.0.1").connect(NoTls).await?;
    tokio::spawn(connection);
    Ok(client)
}

pub fn mysql(server: &Example) -> mysql::Conn {
    mysql::Conn::new(mysql_programs::options(server.port())).unwrap()
}

/// The rows of a simple query, with `|` between their values; or the SQLSTATE and the message of its error.
pub async fn postgres_rows(client: &Client, sql: &str) -> Result<Vec<String>, String> {
    let text = |message: SimpleQueryMessage| {
        let SimpleQueryMessage::Row(row) = message else { return None };
        Some((0..row.len()).map(|index| row.get(index).unwrap_or("NULL")).collect::<Vec<_>>().join("|"))
    };
    Ok(client.simple_query(sql).await.map_err(postgres_error)?.into_iter().filter_map(text).collect())
}

pub fn postgres_error(error: tokio_postgres::Error) -> String {
    let error = error.as_db_error().unwrap_or_else(|| panic!("{error:?}"));
    assert_eq!(error.severity(), "ERROR");
    format!("{} {}", error.code().code(), error.message())
}

/// The same from MySQL's protocol, with the error's number.
pub fn mysql_rows(client: &mut mysql::Conn, sql: &str) -> Result<Vec<String>, String> {
    let text = |row: mysql::Row| {
        let values = row.unwrap().into_iter().map(mysql::from_value::<Option<String>>);
        values.map(|value| value.unwrap_or("NULL".into())).collect::<Vec<_>>().join("|")
    };
    client.query_map(sql, text).map_err(mysql_error)
}

pub fn mysql_error(error: mysql::Error) -> String {
    let mysql::Error::MySqlError(error) = error else { panic!("{error:?}") };
    format!("{} {}", error.code, error.message)
}
