//! The kinds of file, and the names of their tables.

use std::fs::File;
use std::sync::Arc;

use arrow_array::{Float64Array, Int64Array, StringArray};
use arrow_ipc::CompressionType;
use arrow_ipc::writer::IpcWriteOptions;
use parquet::basic::Compression;
use parquet::data_type::FixedLenByteArrayType;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::support::{self, Files, batch, ids, mysql_rows, postgres_rows};

#[tokio::test]
async fn every_kind_of_file_and_compression_gives_the_same_rows() {
    let pens = batch([
        ("id", Arc::new(Int64Array::from(vec![1, 2, 3]))),
        ("name", Arc::new(StringArray::from(vec![Some("pen, blue"), None, Some("crème")]))),
        ("price", Arc::new(Float64Array::from(vec![2.5, 10.0, -0.25]))),
    ]);
    let (files, batches) = (Files::new(), [pens.slice(0, 2), pens.slice(2, 0), pens.slice(2, 1)]);
    let compressions = [
        ("plain", Compression::UNCOMPRESSED),
        ("snappy", Compression::SNAPPY),
        ("gzip", Compression::GZIP(Default::default())),
        ("zstd", Compression::ZSTD(Default::default())),
        ("lz4", Compression::LZ4_RAW),
        ("hadoop_lz4", Compression::LZ4),
        ("brotli", Compression::BROTLI(Default::default())),
    ];
    for (name, compression) in compressions {
        files.parquet(
            &format!("{name}.parquet"),
            &batches,
            WriterProperties::builder().set_compression(compression).build(),
        );
    }
    for (name, compression) in [("feather_lz4", CompressionType::LZ4_FRAME), ("feather_zstd", CompressionType::ZSTD)] {
        let options = IpcWriteOptions::default().try_with_compression(Some(compression)).unwrap();
        files.arrow_with(&format!("{name}.feather"), &batches, options);
    }
    files.arrow("file.arrow", &batches);
    files.arrow_stream("stream.arrows", &batches);
    files.arrow_stream("no_extension", &batches);
    files.write("text.CSV", "id,name,price\r\n1,\"pen, blue\",2.5\r\n2,,10\r\n3,crème,-0.25\r\n");

    let servers = ["postgres", "mysql"].map(|protocol| files.serve(protocol));
    let (postgres, mut mysql) = (support::postgres(&servers[0]).await, support::mysql(&servers[1]));
    let others = ["feather_lz4", "feather_zstd", "file", "stream", "no_extension", "text"];
    for table in compressions.map(|(name, _)| name).into_iter().chain(others) {
        let (sql, expected) = (format!("select * from {table}"), ["1|pen, blue|2.5", "2|NULL|10", "3|crème|-0.25"]);
        assert_eq!(postgres_rows(&postgres, &sql).await.unwrap(), expected, "{table}");
        assert_eq!(mysql_rows(&mut mysql, &sql).unwrap(), expected, "{table}");
        let last = postgres.query(&sql, &[]).await.unwrap().pop().unwrap();
        assert_eq!((last.get("id"), last.get("name"), last.get("price")), (3_i64, "crème", -0.25_f64), "{table}");
    }
}

#[tokio::test]
async fn the_types_of_a_csv_file_fit_its_last_row_too() {
    let files = Files::new();
    files.write("late.csv", format!("count,size,day\n{}2,n/a,\n", "1,1,2024-02-29\n".repeat(3000)));
    files.write("header.csv", "a,b\n");
    let server = files.serve("postgres");
    let client = support::postgres(&server).await;
    let statement = client.prepare("select * from late").await.unwrap();
    assert!(statement.columns().iter().map(|column| column.type_().name()).eq(["int8", "text", "date"]));
    assert_eq!(postgres_rows(&client, "select * from late").await.unwrap()[2999..], ["1|1|2024-02-29", "2|n/a|NULL"]);
    assert_eq!(postgres_rows(&client, "select * from header").await.unwrap(), [""; 0]);
}

#[tokio::test]
async fn a_parquet_uuid_is_a_uuid_without_an_arrow_schema_in_the_file() {
    let (files, schema) = (Files::new(), "message keys { required fixed_len_byte_array(16) key (UUID); }");
    let (file, schema) = (File::create(files.path("keys.parquet")).unwrap(), parse_message_type(schema).unwrap());
    let mut writer = SerializedFileWriter::new(file, Arc::new(schema), Default::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<FixedLenByteArrayType>().write_batch(&[vec![0xab; 16].into()], None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    writer.close().unwrap();

    let server = files.serve("postgres");
    let rows = postgres_rows(&support::postgres(&server).await, "select * from keys").await;
    assert_eq!(rows.unwrap(), ["abababab-abab-abab-abab-abababababab"]);
}

#[tokio::test]
async fn a_name_may_be_quoted_or_in_another_case() {
    let files = Files::new();
    files.arrow("Trips.arrow", &ids(&[1]));
    files.arrow("sales 2024.q1.arrow", &ids(&[2]));
    let server = files.serve("postgres");
    let client = support::postgres(&server).await;
    for (name, rows) in [("Trips", 1), ("tRIPS", 1), ("\"Trips\"", 1), ("\"sales 2024.q1\"", 2), ("`sales 2024.q1`", 2)]
    {
        let sql = format!(" SELECT *\nFROM {name} LIMIT 5 ; ");
        assert_eq!(postgres_rows(&client, &sql).await.unwrap().len(), rows, "{name}");
    }
    let refusal = postgres_rows(&client, "select * from \"trips\"").await.unwrap_err();
    assert_eq!(refusal, r#"42P01 there is no table "trips", only "Trips", "sales 2024.q1""#);
}
