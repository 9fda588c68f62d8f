//! The built-in types: the rows of `pg_type` whose OIDs are the same in every installation.

use crate::Type;

/// All of them are below this.
pub(crate) const FIRST_UNSTABLE_OID: u32 = 10_000;

macro_rules! built_in_types {
    ($($constant:ident = $name:literal, $oid:literal, $size:literal $(, $array:ident = $array_oid:literal)?;)*) => {
        impl Type {
            $(
                #[doc = concat!("The built-in type `", $name, "`.")]
                pub const $constant: Self = Self { oid: $oid, size: $size };
                $(
                    #[doc = concat!("The built-in type `", $name, "[]`.")]
                    pub const $array: Self = Self { oid: $array_oid, size: -1 };
                )?
            )*
        }

        impl Entry {
            pub(crate) const fn find(oid: u32) -> Option<&'static Self> {
                match oid {
                    $(
                        $oid => Some(&Self {
                            data_type: Type::$constant,
                            name: $name,
                            constant: stringify!($constant),
                            array: built_in_types!(@option $(Type::$array)?),
                            element: None,
                        }),
                        $($array_oid => Some(&Self {
                            data_type: Type::$array,
                            name: concat!("_", $name),
                            constant: stringify!($array),
                            array: None,
                            element: Some(Type::$constant),
                        }),)?
                    )*
                    _ => None,
                }
            }
        }
    };
    (@option) => { None };
    (@option $value:expr) => { Some($value) };
}

/// What is known of one type.
pub(crate) struct Entry {
    pub data_type: Type,
    pub name: &'static str,
    /// The name of its constant in [`Type`].
    pub constant: &'static str,
    pub array: Option<Type>,
    pub element: Option<Type>,
}

// The name, the OID, the size, and the OID of the array type.
built_in_types! {
    BOOL = "bool", 16, 1, BOOL_ARRAY = 1000;
    BYTEA = "bytea", 17, -1, BYTEA_ARRAY = 1001;
    CHAR = "char", 18, 1, CHAR_ARRAY = 1002;
    NAME = "name", 19, 64, NAME_ARRAY = 1003;
    INT8 = "int8", 20, 8, INT8_ARRAY = 1016;
    INT2 = "int2", 21, 2, INT2_ARRAY = 1005;
    INT2VECTOR = "int2vector", 22, -1, INT2VECTOR_ARRAY = 1006;
    INT4 = "int4", 23, 4, INT4_ARRAY = 1007;
    REGPROC = "regproc", 24, 4, REGPROC_ARRAY = 1008;
    TEXT = "text", 25, -1, TEXT_ARRAY = 1009;
    OID = "oid", 26, 4, OID_ARRAY = 1028;
    TID = "tid", 27, 6, TID_ARRAY = 1010;
    XID = "xid", 28, 4, XID_ARRAY = 1011;
    CID = "cid", 29, 4, CID_ARRAY = 1012;
    OIDVECTOR = "oidvector", 30, -1, OIDVECTOR_ARRAY = 1013;
    PG_DDL_COMMAND = "pg_ddl_command", 32, 8;
    PG_TYPE = "pg_type", 71, -1, PG_TYPE_ARRAY = 210;
    PG_ATTRIBUTE = "pg_attribute", 75, -1, PG_ATTRIBUTE_ARRAY = 270;
    PG_PROC = "pg_proc", 81, -1, PG_PROC_ARRAY = 272;
    PG_CLASS = "pg_class", 83, -1, PG_CLASS_ARRAY = 273;
    JSON = "json", 114, -1, JSON_ARRAY = 199;
    XML = "xml", 142, -1, XML_ARRAY = 143;
    PG_NODE_TREE = "pg_node_tree", 194, -1;
    TABLE_AM_HANDLER = "table_am_handler", 269, 4;
    INDEX_AM_HANDLER = "index_am_handler", 325, 4;
    POINT = "point", 600, 16, POINT_ARRAY = 1017;
    LSEG = "lseg", 601, 32, LSEG_ARRAY = 1018;
    PATH = "path", 602, -1, PATH_ARRAY = 1019;
    BOX = "box", 603, 32, BOX_ARRAY = 1020;
    POLYGON = "polygon", 604, -1, POLYGON_ARRAY = 1027;
    LINE = "line", 628, 24, LINE_ARRAY = 629;
    CIDR = "cidr", 650, -1, CIDR_ARRAY = 651;
    FLOAT4 = "float4", 700, 4, FLOAT4_ARRAY = 1021;
    FLOAT8 = "float8", 701, 8, FLOAT8_ARRAY = 1022;
    UNKNOWN = "unknown", 705, -2;
    CIRCLE = "circle", 718, 24, CIRCLE_ARRAY = 719;
    MACADDR8 = "macaddr8", 774, 8, MACADDR8_ARRAY = 775;
    MONEY = "money", 790, 8, MONEY_ARRAY = 791;
    MACADDR = "macaddr", 829, 6, MACADDR_ARRAY = 1040;
    INET = "inet", 869, -1, INET_ARRAY = 1041;
    ACLITEM = "aclitem", 1033, 16, ACLITEM_ARRAY = 1034;
    BPCHAR = "bpchar", 1042, -1, BPCHAR_ARRAY = 1014;
    VARCHAR = "varchar", 1043, -1, VARCHAR_ARRAY = 1015;
    DATE = "date", 1082, 4, DATE_ARRAY = 1182;
    TIME = "time", 1083, 8, TIME_ARRAY = 1183;
    TIMESTAMP = "timestamp", 1114, 8, TIMESTAMP_ARRAY = 1115;
    TIMESTAMPTZ = "timestamptz", 1184, 8, TIMESTAMPTZ_ARRAY = 1185;
    INTERVAL = "interval", 1186, 16, INTERVAL_ARRAY = 1187;
    PG_DATABASE = "pg_database", 1248, -1;
    TIMETZ = "timetz", 1266, 12, TIMETZ_ARRAY = 1270;
    BIT = "bit", 1560, -1, BIT_ARRAY = 1561;
    VARBIT = "varbit", 1562, -1, VARBIT_ARRAY = 1563;
    NUMERIC = "numeric", 1700, -1, NUMERIC_ARRAY = 1231;
    REFCURSOR = "refcursor", 1790, -1, REFCURSOR_ARRAY = 2201;
    REGPROCEDURE = "regprocedure", 2202, 4, REGPROCEDURE_ARRAY = 2207;
    REGOPER = "regoper", 2203, 4, REGOPER_ARRAY = 2208;
    REGOPERATOR = "regoperator", 2204, 4, REGOPERATOR_ARRAY = 2209;
    REGCLASS = "regclass", 2205, 4, REGCLASS_ARRAY = 2210;
    REGTYPE = "regtype", 2206, 4, REGTYPE_ARRAY = 2211;
    RECORD = "record", 2249, -1, RECORD_ARRAY = 2287;
    CSTRING = "cstring", 2275, -2, CSTRING_ARRAY = 1263;
    ANY = "any", 2276, 4;
    ANYARRAY = "anyarray", 2277, -1;
    VOID = "void", 2278, 4;
    TRIGGER = "trigger", 2279, 4;
    LANGUAGE_HANDLER = "language_handler", 2280, 4;
    INTERNAL = "internal", 2281, 8;
    ANYELEMENT = "anyelement", 2283, 4;
    ANYNONARRAY = "anynonarray", 2776, 4;
    PG_AUTHID = "pg_authid", 2842, -1;
    PG_AUTH_MEMBERS = "pg_auth_members", 2843, -1;
    UUID = "uuid", 2950, 16, UUID_ARRAY = 2951;
    TXID_SNAPSHOT = "txid_snapshot", 2970, -1, TXID_SNAPSHOT_ARRAY = 2949;
    FDW_HANDLER = "fdw_handler", 3115, 4;
    PG_LSN = "pg_lsn", 3220, 8, PG_LSN_ARRAY = 3221;
    TSM_HANDLER = "tsm_handler", 3310, 4;
    PG_NDISTINCT = "pg_ndistinct", 3361, -1;
    PG_DEPENDENCIES = "pg_dependencies", 3402, -1;
    ANYENUM = "anyenum", 3500, 4;
    TSVECTOR = "tsvector", 3614, -1, TSVECTOR_ARRAY = 3643;
    TSQUERY = "tsquery", 3615, -1, TSQUERY_ARRAY = 3645;
    GTSVECTOR = "gtsvector", 3642, -1, GTSVECTOR_ARRAY = 3644;
    REGCONFIG = "regconfig", 3734, 4, REGCONFIG_ARRAY = 3735;
    REGDICTIONARY = "regdictionary", 3769, 4, REGDICTIONARY_ARRAY = 3770;
    JSONB = "jsonb", 3802, -1, JSONB_ARRAY = 3807;
    ANYRANGE = "anyrange", 3831, -1;
    EVENT_TRIGGER = "event_trigger", 3838, 4;
    INT4RANGE = "int4range", 3904, -1, INT4RANGE_ARRAY = 3905;
    NUMRANGE = "numrange", 3906, -1, NUMRANGE_ARRAY = 3907;
    TSRANGE = "tsrange", 3908, -1, TSRANGE_ARRAY = 3909;
    TSTZRANGE = "tstzrange", 3910, -1, TSTZRANGE_ARRAY = 3911;
    DATERANGE = "daterange", 3912, -1, DATERANGE_ARRAY = 3913;
    INT8RANGE = "int8range", 3926, -1, INT8RANGE_ARRAY = 3927;
    PG_SHSECLABEL = "pg_shseclabel", 4066, -1;
    JSONPATH = "jsonpath", 4072, -1, JSONPATH_ARRAY = 4073;
    REGNAMESPACE = "regnamespace", 4089, 4, REGNAMESPACE_ARRAY = 4090;
    REGROLE = "regrole", 4096, 4, REGROLE_ARRAY = 4097;
    REGCOLLATION = "regcollation", 4191, 4, REGCOLLATION_ARRAY = 4192;
    INT4MULTIRANGE = "int4multirange", 4451, -1, INT4MULTIRANGE_ARRAY = 6150;
    NUMMULTIRANGE = "nummultirange", 4532, -1, NUMMULTIRANGE_ARRAY = 6151;
    TSMULTIRANGE = "tsmultirange", 4533, -1, TSMULTIRANGE_ARRAY = 6152;
    TSTZMULTIRANGE = "tstzmultirange", 4534, -1, TSTZMULTIRANGE_ARRAY = 6153;
    DATEMULTIRANGE = "datemultirange", 4535, -1, DATEMULTIRANGE_ARRAY = 6155;
    INT8MULTIRANGE = "int8multirange", 4536, -1, INT8MULTIRANGE_ARRAY = 6157;
    ANYMULTIRANGE = "anymultirange", 4537, -1;
    ANYCOMPATIBLEMULTIRANGE = "anycompatiblemultirange", 4538, -1;
    PG_BRIN_BLOOM_SUMMARY = "pg_brin_bloom_summary", 4600, -1;
    PG_BRIN_MINMAX_MULTI_SUMMARY = "pg_brin_minmax_multi_summary", 4601, -1;
    PG_MCV_LIST = "pg_mcv_list", 5017, -1;
    PG_SNAPSHOT = "pg_snapshot", 5038, -1, PG_SNAPSHOT_ARRAY = 5039;
    XID8 = "xid8", 5069, 8, XID8_ARRAY = 271;
    ANYCOMPATIBLE = "anycompatible", 5077, 4;
    ANYCOMPATIBLEARRAY = "anycompatiblearray", 5078, -1;
    ANYCOMPATIBLENONARRAY = "anycompatiblenonarray", 5079, 4;
    ANYCOMPATIBLERANGE = "anycompatiblerange", 5080, -1;
    PG_SUBSCRIPTION = "pg_subscription", 6101, -1;
}
