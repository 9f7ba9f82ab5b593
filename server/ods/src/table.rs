//! The built-in table: one file a dialect, one definition a line.
//!
//! A line is a kind, a key and JSON. A piece of JSON that occurs often has a `shared` line of its own,
//! and is referred to as `§` followed by its key.

use std::{collections::BTreeMap, hash::BuildHasher};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value as Json;

use crate::{
    DialectDef,
    dialect::{Catalog, Definition},
};

macro_rules! dialects {
    ($($name:ident)*) => {
        [$((stringify!($name), include_bytes!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".txt")))),*]
    };
}

/// Each dialect's name and its compressed file.
pub(crate) static BUILTIN: &[(&str, &[u8])] = &dialects![
    acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization builtin cf complex dlti emitc func gpu
    index irdl linalg llvm math memref ml_program mpi nvgpu nvvm omp pdl pdl_interp ptr quant rocdl scf shape shard smt
    sparse_tensor spirv tensor tosa transform ub vector wasmssa x86vector xegpu xevm
];

const REFERENCE: char = '§';
const KEY_LENGTH: usize = 6;
/// Shorter pieces are repeated rather than shared.
const SHORTEST_SHARED: usize = 48;

/// The shared pieces of one dialect.
#[derive(Default)]
pub(crate) struct Pool {
    shared: FxHashMap<&'static str, &'static str>,
    /// Whether what is decoded gets the overlay.
    pub has_overlay: bool,
}

/// The names of the dialects that the table has a file for.
pub fn dialect_names() -> impl Iterator<Item = &'static str> {
    BUILTIN.iter().map(|&(name, _)| name)
}

/// The file of a dialect.
pub fn encode(dialect: &DialectDef) -> String {
    let mut lines = vec![("dialect", dialect.name.as_str(), to_json(dialect))];
    lines.extend(catalog_lines("op", dialect, &dialect.ops));
    lines.extend(catalog_lines("type", dialect, &dialect.types));
    lines.extend(catalog_lines("attr", dialect, &dialect.attrs));
    lines.extend(catalog_lines("enum", dialect, &dialect.enums));

    let mut encoder = Encoder::default();
    lines.iter().for_each(|(_, _, json)| encoder.count(json));
    let mut text = String::new();
    for (kind, key, json) in &lines {
        text += &format!("{kind} {key} {}\n", encoder.write(json));
    }
    text.extend(encoder.shared.iter().map(|(key, piece)| format!("shared {key} {piece}\n")));
    text
}

pub(crate) fn decode(compressed: &[u8], has_overlay: bool) -> DialectDef {
    let text = lz4_flex::decompress_size_prepended(compressed).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let text: &'static str = text.expect("the build script compressed this text").leak();
    let mut dialect = DialectDef::default();
    for (kind, key, json) in text.lines().filter_map(|line| line.splitn(3, ' ').collect_tuple()) {
        match kind {
            "dialect" => dialect = dialect.pool.decode(json),
            "op" => dialect.ops.add_encoded(key, json),
            "type" => dialect.types.add_encoded(key, json),
            "attr" => dialect.attrs.add_encoded(key, json),
            "enum" => dialect.enums.add_encoded(key, json),
            _ => dialect.pool.shared.extend([(key, json)]),
        }
    }
    dialect.pool.has_overlay = has_overlay;
    dialect
}

impl Pool {
    pub(crate) fn decode<T: DeserializeOwned>(&self, text: &str) -> T {
        let mut json = String::new();
        self.expand(text, &mut json);
        serde_json::from_str(&json).expect("the table is written by `cargo xtask definitions`")
    }

    fn expand(&self, text: &str, json: &mut String) {
        let mut pieces = text.split(REFERENCE);
        json.extend(pieces.next());
        for (key, rest) in pieces.map(|piece| piece.split_at(KEY_LENGTH)) {
            self.expand(self.shared[key], json);
            json.push_str(rest);
        }
    }
}

fn to_json(def: &impl Serialize) -> Json {
    serde_json::to_value(def).expect("definitions are plain data")
}

fn catalog_lines<'a, T: Definition + Serialize>(
    kind: &'a str,
    dialect: &'a DialectDef,
    catalog: &'a Catalog<T>,
) -> impl Iterator<Item = (&'a str, &'a str, Json)> {
    catalog.keys().into_iter().map(move |key| (kind, key, to_json(&catalog.get(&dialect.pool, key))))
}

#[derive(Default)]
struct Encoder {
    occurrences: FxHashMap<String, usize>,
    shared: BTreeMap<String, String>,
}

impl Encoder {
    /// What lies inside a repeated piece counts once.
    fn count(&mut self, json: &Json) {
        let occurrences = self.occurrences.entry(json.to_string()).or_default();
        *occurrences += 1;
        match json {
            _ if *occurrences > 1 => {}
            Json::Array(items) => items.iter().for_each(|item| self.count(item)),
            Json::Object(fields) => fields.values().for_each(|field| self.count(field)),
            _ => {}
        }
    }

    fn write(&mut self, json: &Json) -> String {
        let full = json.to_string();
        let text = match json {
            Json::Array(items) => format!("[{}]", items.iter().map(|item| self.write(item)).join(",")),
            Json::Object(fields) => {
                format!(
                    "{{{}}}",
                    fields.iter().map(|(name, field)| format!("{name:?}:{}", self.write(field))).join(",")
                )
            }
            _ => full.replace(REFERENCE, "\\u00a7"),
        };
        if full.len() < SHORTEST_SHARED || self.occurrences[&full] == 1 {
            return text;
        }
        // A key depends on the content alone, so that one change to the definitions changes few lines.
        let keys =
            (0u32..).map(|salt| format!("{:016x}", FxBuildHasher.hash_one((&full, salt)))[..KEY_LENGTH].to_owned());
        let key =
            keys.into_iter().find(|key| self.shared.get(key).is_none_or(|piece| *piece == text)).unwrap_or_default();
        self.shared.insert(key.clone(), text);
        format!("{REFERENCE}{key}")
    }
}

/// Stores an interned name as a string.
pub(crate) mod name {
    use ir::Name;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(name: &Name, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(name)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
        Ok(Name::new(&String::deserialize(deserializer)?))
    }
}
