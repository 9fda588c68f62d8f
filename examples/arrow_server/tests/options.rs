//! The command line, and the choice of protocol.

use std::process::Command;

use protoenc_conformance::process;

use crate::support::{self, Files, ids, mysql_rows, postgres_rows};

#[tokio::test]
async fn one_port_serves_both_protocols() {
    let files = Files::new();
    files.arrow("ids.arrow", &ids(&[2]));
    let mut server = files.serve_with(&[]);
    assert!(server.address.ip().is_loopback());
    let connect = async || support::connect(tokio_postgres::Config::new().port(server.port()).user("guest")).await;
    // A busy machine may hold this client up for long enough to be greeted, but hardly twice.
    let postgres = match connect().await {
        Ok(client) => client,
        Err(_) => connect().await.unwrap(),
    };
    let mut mysql = support::mysql(&server);
    assert_eq!(postgres_rows(&postgres, "select * from ids").await.unwrap(), ["0", "1"]);
    assert_eq!(mysql_rows(&mut mysql, "select * from ids").unwrap(), ["0", "1"]);
    server.assert_healthy();
}

#[test]
fn a_mistake_on_the_command_line_is_named() {
    let files = Files::new();
    files.write("a.csv", "x\n1\n");
    files.arrow("a.arrow", &ids(&[1]));
    let mistakes: [(&[&str], &str); 7] = [
        (&[], "there is no file to serve"),
        (&["missing.csv"], "cannot open missing.csv"),
        (&["a.csv", "a.arrow"], "a.arrow would be a second table \"a\""),
        (&["a.csv", "--protocol"], "--protocol needs a value"),
        (&["--protocol=http", "a.csv"], "--protocol takes `postgres` or `mysql`, not `http`"),
        (&["--port", "a.csv"], "--port takes a number from 0 to 65535, not `a.csv`"),
        (&["--round-nanoseconds=no", "a.csv"], "unknown argument `--round-nanoseconds=no`"),
    ];
    for (args, mistake) in mistakes {
        let mut command = Command::new(process::build_example("arrow_server"));
        let output = process::output(command.current_dir(files.path("")).arg("--port=0").args(args), b"");
        let printed = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && printed.starts_with(&format!("error: {mistake}")), "{printed}");
    }
}
