//! Limits, and results that are read a part at a time.

use mysql::prelude::Queryable;
use protoenc_mysql::{Body, Capabilities, Command, ExecuteFlags, Parameters, Status};

use crate::driver::Driver;
use crate::support::{self, Files, ids, mysql_rows, postgres_error, postgres_rows};

const ROWS: i64 = 3001;

fn files() -> Files {
    let files = Files::new();
    files.arrow("ids.arrow", &ids(&[700, 0, 1, 2300]));
    files
}

fn numbers(rows: Vec<tokio_postgres::Row>) -> impl Iterator<Item = i64> {
    rows.into_iter().map(|row| row.get(0))
}

#[tokio::test]
async fn a_limit_may_fall_anywhere_in_a_batch() {
    let files = files();
    let servers = ["postgres", "mysql"].map(|protocol| files.serve(protocol));
    let (postgres, mut mysql) = (support::postgres(&servers[0]).await, support::mysql(&servers[1]));
    for limit in [0, 1, 699, 700, 701, 702, ROWS, i64::MAX] {
        let (sql, expected) = (format!("select * from ids limit {limit}"), 0..limit.min(ROWS));
        let text: Vec<_> = expected.clone().map(|id| id.to_string()).collect();
        assert_eq!(postgres_rows(&postgres, &sql).await.unwrap(), text);
        assert_eq!(mysql_rows(&mut mysql, &sql).unwrap(), text);
        assert!(numbers(postgres.query("select * from ids limit $1", &[&limit]).await.unwrap()).eq(expected.clone()));
        assert!(mysql.exec::<i64, _, _>("select * from ids limit ?", (limit,)).unwrap().into_iter().eq(expected));
        assert_eq!(postgres.execute(&sql, &[]).await.unwrap(), text.len() as u64);
    }
}

#[tokio::test]
async fn portals_go_on_where_they_stopped_until_their_transaction_ends() {
    let files = files();
    let server = files.serve("postgres");
    let mut client = support::postgres(&server).await;
    let transaction = client.transaction().await.unwrap();
    let all = transaction.bind("select * from ids", &[]).await.unwrap();
    let some = transaction.bind("select * from ids limit 1000", &[]).await.unwrap();
    for start in (0..3500).step_by(350) {
        for (portal, end) in [(&all, ROWS), (&some, 1000)] {
            assert!(numbers(transaction.query_portal(portal, 350).await.unwrap()).eq(start..end.min(start + 350)));
        }
    }
    transaction.commit().await.unwrap();
    let transaction = client.transaction().await.unwrap();
    assert!(postgres_error(transaction.query_portal(&all, 1).await.unwrap_err()).starts_with("34000"));
}

#[tokio::test]
async fn a_session_may_leave_only_so_many_results_unfinished() {
    let files = files();
    let server = files.serve("postgres");
    let mut client = support::postgres(&server).await;
    let (transaction, mut portals) = (client.transaction().await.unwrap(), Vec::new());
    // Those that have run to their end do not count.
    for max_rows in [[0; 16], [1; 16]].concat() {
        portals.push(transaction.bind("select * from ids limit 2", &[]).await.unwrap());
        transaction.query_portal(portals.last().unwrap(), max_rows).await.unwrap();
    }
    let refusal = postgres_error(transaction.query("select * from ids", &[]).await.unwrap_err());
    assert_eq!(refusal, "54000 a session may leave 16 results unfinished, so close some");
    transaction.rollback().await.unwrap();
    assert_eq!(postgres_rows(&client, "select * from ids limit 1").await.unwrap(), ["0"]);
}

#[test]
fn a_cursor_is_fetched_in_parts_whose_packets_are_numbered_in_order() {
    let files = files();
    let server = files.serve("mysql");
    for capabilities in [Capabilities::MYSQL, Capabilities::MYSQL | Capabilities::DEPRECATE_EOF] {
        let mut driver = Driver::connect(server.port(), capabilities);
        let statement_id = driver.prepare("select * from ids");
        driver.execute(statement_id, ExecuteFlags::CURSOR_READ_ONLY, Parameters::new(&[]));
        driver.expect(&["ColumnCount"]);
        for (count, last) in [(1300, false), (1300, false), (401, true)] {
            driver.send(Command::StmtFetch { statement_id, rows: 1300 });
            let frames: Vec<_> = (0..=count).map(|_| driver.receive()).collect();
            assert!(frames.iter().zip(1..).all(|(frame, id): (_, u32)| frame.sequence() == id as u8));
            let status = match frames[count].message().unwrap().body {
                Body::Eof(eof) => eof.status,
                Body::Ok(ok) => ok.status,
                other => panic!("{other:?}"),
            };
            assert_eq!(status.contains(Status::LAST_ROW_SENT), last);
        }
    }
}
