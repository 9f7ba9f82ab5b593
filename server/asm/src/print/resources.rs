//! The `{-# … #-}` section of a file.

use ir::{Resource, ResourceValue};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Printer, separated};

impl Printer {
    /// Writes the builtin resources that the printed text uses, and all others, since their uses cannot be told.
    pub(super) fn file_metadata(&mut self, resources: &[Resource]) {
        let (builtin, others): (Vec<_>, Vec<_>) =
            resources.iter().partition(|resource| !resource.external && &*resource.group == "builtin");
        let by_key: FxHashMap<_, _> = builtin.into_iter().map(|resource| (&resource.key, resource)).collect();
        let used = self.resource_keys.iter().unique().filter_map(|key| by_key.get(key).copied());
        let (external, of_dialects): (Vec<_>, Vec<_>) = used.chain(others).partition(|resource| resource.external);
        let mut sections = vec![("dialect_resources", of_dialects), ("external_resources", external)];
        sections.retain(|(_, resources)| !resources.is_empty());
        if !sections.is_empty() {
            self.text("\n{-#\n");
            separated(self, sections, ",\n", |printer, (name, resources)| printer.resource_section(name, &resources));
            self.text("\n#-}\n");
        }
    }

    /// Counts the resources that source text names as used, although that text was not understood.
    pub(super) fn note_resources_in(&mut self, text: &str) {
        for (at, opening) in text.match_indices("dense_resource<") {
            let rest = text[at + opening.len()..].trim_start();
            let key = match rest.strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                None => rest.split('>').next().map(str::trim_end),
            };
            self.resource_keys.extend(key.map(Box::from));
        }
    }

    fn resource_section(&mut self, name: &str, resources: &[&Resource]) {
        let groups = resources.iter().map(|resource| &*resource.group).unique();
        let by_group = resources.iter().copied().into_group_map_by(|resource| &*resource.group);
        writeln!(self, "  {name}: {{");
        separated(self, groups, ",\n", |printer, group| {
            writeln!(printer, "    {group}: {{");
            separated(printer, by_group[group].iter().copied(), ",\n", Self::resource);
            printer.text("\n    }");
        });
        self.text("\n  }");
    }

    fn resource(&mut self, resource: &Resource) {
        self.text("      ");
        self.keyword_or_string(&resource.key);
        self.text(": ");
        match &resource.value {
            ResourceValue::Bool(value) => self.display(value),
            ResourceValue::String(bytes) => self.string(bytes),
            ResourceValue::Blob { alignment, data } => self.hex_string(&alignment.to_le_bytes(), data.clone()),
        }
    }
}
