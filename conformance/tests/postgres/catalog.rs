//! `Type` against a real server's `pg_type`.

use protoenc_postgres::*;

use crate::programs::Postgres;
use crate::typed::{select, session, version};
use crate::wire::Client;

/// OIDs from here on change from one version to the next.
const FIRST_UNSTABLE_OID: u32 = 10_000;

#[test]
fn types_are_the_servers() {
    let Some(postgres) = Postgres::start() else { return };
    let client = &mut session(&postgres);
    every_built_in_type_is_known(client);
    only_types_that_are_sent_alike_are_accepted(client);
}

fn every_built_in_type_is_known(client: &mut Client) {
    let old_aclitem = version(client) < 16;
    let query = "select oid, typname, typlen, typarray, (select e.oid from pg_type e where e.typarray = t.oid) \
                 from pg_type t where oid < $1";
    let reply = select(client, query, &[], TypedBind::new("", (FIRST_UNSTABLE_OID,))).unwrap();
    let rows: Vec<(u32, &str, i16, u32, Option<u32>)> = reply.rows();
    for &(oid, name, size, array, element) in &rows {
        let ours = Type::from_oid(oid).unwrap_or_else(|| panic!("{name} is missing"));
        let size = if name == "aclitem" && old_aclitem { 16 } else { size };
        assert_eq!((ours, ours.name()), (Type { oid, size }, Some(name)));
        let array = (1..FIRST_UNSTABLE_OID).contains(&array).then_some(Type { oid: array, size: -1 });
        assert_eq!(ours.array(), array, "{name}");
        assert_eq!(ours.element(), element.map(|oid| Type::from_oid(oid).unwrap()), "{name}");
        let constant = name.strip_prefix('_').map_or(name.to_owned(), |element| format!("{element}_array"));
        assert_eq!(format!("{ours:?}"), constant.to_uppercase());
    }
    assert_eq!((0..20_000).filter_map(Type::from_oid).count(), rows.len());
}

fn only_types_that_are_sent_alike_are_accepted(client: &mut Client) {
    let mut checked = 0;
    for data_type in (0..FIRST_UNSTABLE_OID).filter_map(Type::from_oid) {
        let (is_text, is_oid) = (str::accepts(data_type, Format::BINARY), u32::accepts(data_type, Format::BINARY));
        // The server turns `unknown` into `text`, and may be built without XML.
        if !(is_text || is_oid) || data_type == Type::UNKNOWN || data_type == Type::XML {
            continue;
        }
        let bind = TypedBind { result_formats: &[Format::BINARY], ..TypedBind::new("", ("1234",)) };
        let reply = select(client, "select $1", &[data_type.oid], bind).unwrap();
        if is_text {
            assert_eq!(reply.rows::<(&str,)>(), [("1234",)], "{data_type:?}");
        } else {
            assert_eq!(reply.rows::<(u32,)>(), [(1234,)], "{data_type:?}");
        }
        checked += 1;
    }
    assert_eq!(checked, 10);
}
