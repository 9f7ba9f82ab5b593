//! Fully evaluated records.

use std::{path::Path, sync::Arc};

use rustc_hash::FxHashMap;

/// The records of one TableGen file and all that it includes.
#[derive(Debug, Default)]
pub struct Records {
    records: Vec<Record>,
    by_name: FxHashMap<Arc<str>, RecordId>,
}

/// The number of a record within its [`Records`], counted in the order in which they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecordId(pub u32);

/// A `def`, named or anonymous.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub name: Arc<str>,
    /// All classes that it derives from, directly or not, each after its own bases.
    pub superclasses: Vec<Arc<str>>,
    pub fields: FxHashMap<Arc<str>, Value>,
    pub position: Option<Position>,
}

/// Where a record is defined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub file: Arc<Path>,
    /// Counted from 1.
    pub line: u32,
    /// In bytes, counted from 1.
    pub column: u32,
}

/// The value of a field. A bit is an integer, and code a string.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Unset,
    Int(i64),
    String(Arc<str>),
    List(Arc<[Value]>),
    /// Least significant first.
    Bits(Arc<[Value]>),
    Record(RecordId),
    Dag(Arc<Dag>),
}

/// `(operator value:$name, ...)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dag {
    pub operator: Value,
    /// The operator's `$name`.
    pub name: Option<Arc<str>>,
    pub arguments: Vec<(Value, Option<Arc<str>>)>,
}

/// A record together with those that it refers to. A missing, unset or mistyped field reads as empty.
#[derive(Clone, Copy)]
pub struct Def<'a> {
    records: &'a Records,
    record: &'a Record,
}

impl Records {
    pub(crate) fn add(&mut self, record: Record) -> RecordId {
        let id = RecordId(self.records.len() as u32);
        self.by_name.insert(record.name.clone(), id);
        self.records.push(record);
        id
    }

    pub fn get(&self, id: RecordId) -> Def<'_> {
        Def { records: self, record: &self.records[id.0 as usize] }
    }

    pub(crate) fn get_mut(&mut self, id: RecordId) -> &mut Record {
        &mut self.records[id.0 as usize]
    }

    pub fn id(&self, name: &str) -> Option<RecordId> {
        self.by_name.get(name).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = Def<'_>> {
        self.records.iter().map(|record| Def { records: self, record })
    }

    /// The records that derive from a class.
    pub fn derived_from<'a>(&'a self, class: &'a str) -> impl Iterator<Item = Def<'a>> {
        self.iter().filter(move |def| def.is(class))
    }
}

impl<'a> Def<'a> {
    pub fn record(self) -> &'a Record {
        self.record
    }

    pub fn records(self) -> &'a Records {
        self.records
    }

    pub fn name(self) -> &'a str {
        &self.record.name
    }

    /// Whether it derives from a class.
    pub fn is(self, class: &str) -> bool {
        self.record.superclasses.iter().any(|own| &**own == class)
    }

    pub fn field(self, name: &str) -> &'a Value {
        self.record.fields.get(name).unwrap_or(&Value::Unset)
    }

    pub fn string(self, name: &str) -> &'a str {
        self.field(name).as_str().unwrap_or("")
    }

    pub fn int(self, name: &str) -> Option<i64> {
        if let Value::Int(value) = self.field(name) { Some(*value) } else { None }
    }

    pub fn bit(self, name: &str) -> bool {
        self.int(name).is_some_and(|value| value != 0)
    }

    pub fn def(self, name: &str) -> Option<Def<'a>> {
        self.resolve(self.field(name))
    }

    pub fn list(self, name: &str) -> &'a [Value] {
        self.field(name).as_list().unwrap_or_default()
    }

    /// The records in a list.
    pub fn defs(self, name: &str) -> impl Iterator<Item = Def<'a>> + use<'a> {
        self.list(name).iter().filter_map(move |value| self.resolve(value))
    }

    /// The arguments of a dag with their names, which may be empty.
    pub fn dag(self, name: &str) -> impl Iterator<Item = (&'a Value, &'a str)> + use<'a> {
        let arguments: &[_] = if let Value::Dag(dag) = self.field(name) { &dag.arguments } else { &[] };
        arguments.iter().map(|(value, name)| (value, name.as_deref().unwrap_or("")))
    }

    /// The record that a value of this record refers to.
    pub fn resolve(self, value: &Value) -> Option<Def<'a>> {
        if let Value::Record(id) = value { Some(self.records.get(*id)) } else { None }
    }
}

impl std::fmt::Display for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file.display(), self.line, self.column)
    }
}

impl Value {
    /// The elements of a list or of bits.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Value::List(values) | Value::Bits(values) = self { Some(values) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }
}
