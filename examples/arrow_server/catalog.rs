//! The tables, and queries of them.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use arrow_schema::Schema;
use tokio::sync::Semaphore;

use crate::files::Source;
use crate::problem::Problem;
use crate::scan::{MAX_OPEN, Scan};
use crate::support::net::log;
use crate::support::query::{Limit, Select};

pub struct Table {
    pub name: String,
    pub source: Source,
}

/// Each table by its name, or why its file cannot be read.
pub struct Catalog(BTreeMap<String, Result<Arc<Table>, String>>);

impl Catalog {
    /// Fails for a mistake on the command line. A file with bad contents fails only the queries of its table.
    pub fn open(files: Vec<PathBuf>) -> Result<Self, String> {
        let mut tables = BTreeMap::new();
        for path in files {
            let shown = path.display().to_string();
            File::open(&path).map_err(|error| format!("cannot open {shown}: {error}"))?;
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if tables.contains_key(&name) {
                return Err(format!("{shown} would be a second table \"{name}\""));
            }
            let table = Source::open(path).map(|source| Arc::new(Table { name: name.clone(), source }));
            let table = table.inspect_err(|error| log(format_args!("warning: cannot read {shown}: {error}")));
            tables.insert(name, table.map_err(|error| error.to_string()));
        }
        Ok(Self(tables))
    }

    /// A name in quotes has to match exactly. Any other may differ in case, if no table has it as it is written.
    fn find(&self, written: &str) -> Result<Arc<Table>, Problem> {
        let quoted = ["\"", "`"]
            .into_iter()
            .find_map(|quote| Some(written.strip_prefix(quote)?.strip_suffix(quote)?.replace(&quote.repeat(2), quote)));
        let name = quoted.as_deref().unwrap_or(written);
        let in_any_case = || self.0.iter().find(|(known, _)| quoted.is_none() && known.eq_ignore_ascii_case(name));
        match self.0.get_key_value(name).or_else(in_any_case) {
            Some((name, table)) => table.clone().map_err(|reason| Problem::BadFile { table: name.clone(), reason }),
            None => {
                let known: Vec<_> = self.0.keys().map(|known| format!("\"{known}\"")).collect();
                Err(Problem::UnknownTable { name: name.to_owned(), known: known.join(", ") })
            }
        }
    }
}

/// One session's view of the catalog.
pub struct Planner {
    catalog: Arc<Catalog>,
    round_nanoseconds: bool,
    /// A permit for each file that the session may have open.
    open_files: Arc<Semaphore>,
}

impl Planner {
    pub fn new(catalog: Arc<Catalog>, round_nanoseconds: bool) -> Self {
        Self { catalog, round_nanoseconds, open_files: Arc::new(Semaphore::new(MAX_OPEN)) }
    }

    /// `placeholder` is how the dialect spells a parameter.
    pub fn query(&self, sql: &[u8], placeholder: &str) -> Result<Query, Problem> {
        let Select { table, limit } = Select::parse(sql, placeholder).ok_or(Problem::Syntax)?;
        Ok(Query {
            table: self.catalog.find(&String::from_utf8_lossy(table))?,
            limit,
            round_nanoseconds: self.round_nanoseconds,
            open_files: self.open_files.clone(),
        })
    }
}

/// A query whose table has been found.
pub struct Query {
    table: Arc<Table>,
    limit: Option<Limit>,
    pub round_nanoseconds: bool,
    open_files: Arc<Semaphore>,
}

impl Query {
    pub fn table_name(&self) -> &str {
        &self.table.name
    }

    pub fn schema(&self) -> &Schema {
        &self.table.source.schema
    }

    pub fn has_parameter(&self) -> bool {
        self.limit == Some(Limit::Parameter)
    }

    pub fn scan(&self, parameter: Option<u64>) -> Result<Scan, Problem> {
        let limit = match self.limit {
            None => u64::MAX,
            Some(Limit::Rows(limit)) => limit,
            Some(Limit::Parameter) => parameter.ok_or(Problem::MissingParameter)?,
        };
        Ok(Scan::new(self.table.clone(), limit, self.open_files.clone()))
    }
}
