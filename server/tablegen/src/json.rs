//! Reads the output of `llvm-tblgen --dump-json`.

use std::{path::Path, sync::Arc};

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json};

use crate::{Dag, Position, Record, RecordId, Records, Value};

impl Records {
    /// The records in the output of `llvm-tblgen --dump-json`, ordered by name.
    pub fn from_json(text: &str) -> serde_json::Result<Records> {
        let dump: Map<String, Json> = serde_json::from_str(text)?;
        let defs = || dump.iter().filter(|(name, _)| !name.starts_with('!'));
        let ids = defs().zip(0..).map(|((name, _), id)| (name.as_str(), RecordId(id))).collect();
        let mut records = Records::default();
        for (name, def) in defs() {
            let fields = def.as_object().into_iter().flatten().filter(|(field, _)| !field.starts_with('!'));
            records.add(Record {
                name: name.as_str().into(),
                superclasses: elements(&def["!superclasses"]).filter_map(Json::as_str).map(Arc::from).collect(),
                fields: fields.map(|(field, json)| (field.as_str().into(), value(&ids, json))).collect(),
                position: def["!locs"][0].as_str().and_then(position),
            });
        }
        Ok(records)
    }
}

fn elements(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

fn position(text: &str) -> Option<Position> {
    let (file, line) = text.rsplit_once(':')?;
    Some(Position { file: Path::new(file).into(), line: line.parse().ok()? })
}

fn value(ids: &FxHashMap<&str, RecordId>, json: &Json) -> Value {
    match json {
        Json::Number(number) => number.as_i64().map_or(Value::Unset, Value::Int),
        Json::String(text) => Value::String(text.as_str().into()),
        Json::Array(items) => Value::List(items.iter().map(|item| value(ids, item)).collect()),
        _ if json["kind"] == "dag" => {
            let argument = |pair: &Json| (value(ids, &pair[0]), pair[1].as_str().map(Arc::from));
            let arguments = elements(&json["args"]).map(argument).collect();
            Value::Dag(Arc::new(Dag { operator: value(ids, &json["operator"]), arguments }))
        }
        _ => json["def"].as_str().and_then(|name| ids.get(name)).map_or(Value::Unset, |&id| Value::Record(id)),
    }
}
