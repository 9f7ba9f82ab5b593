//! The `{-# … #-}` section of a file, which holds its resources.

use std::sync::Arc;

use ir::{Failure, Resource, ResourceValue};

use super::literal::decode_hex;
use super::{Parse, Parser};

impl Parser<'_> {
    /// Reads `{-# … #-}`.
    pub fn file_metadata(&mut self) -> Parse<Vec<Resource>> {
        let mut resources = Vec::new();
        self.expect("{-#")?;
        self.list_until("#-}", |parser| {
            let span = parser.token_span();
            let section = parser.optional_keyword();
            let section =
                section.ok_or_else(|| parser.unexpected("expected identifier key in file metadata dictionary"))?;
            parser.expect(":")?;
            if !matches!(section, "dialect_resources" | "external_resources") {
                return Err(Failure::syntax(span, format_args!("unknown key '{section}' in file metadata dictionary")));
            }
            parser.expect("{")?;
            parser.list_until("}", |parser| parser.resource_group(section == "external_resources", &mut resources))
        })?;
        Ok(resources)
    }

    pub(super) fn resource_key(&mut self) -> Parse<Box<str>> {
        let key = self.optional_keyword_or_string()?;
        Ok(key.ok_or_else(|| self.unexpected("expected identifier key for 'resource' entry"))?.into())
    }

    fn resource_group(&mut self, external: bool, resources: &mut Vec<Resource>) -> Parse {
        let span = self.token_span();
        let group =
            self.optional_keyword().ok_or_else(|| self.unexpected("expected identifier key for 'resource' entry"))?;
        self.expect(":")?;
        self.expect("{")?;
        let is_known = !external && self.environment.registry.dialect(group).is_some();
        if !external && !is_known && !self.environment.allow_unregistered {
            return Err(Failure::syntax(span, format_args!("dialect '{group}' is unknown")));
        }
        let holds_blobs = !external && group == "builtin";
        let is_upstream = is_known && !holds_blobs && ods::Registry::builtin().dialect(group).is_some();
        // Of the upstream dialects, one has a section, though it takes no keys.
        if is_upstream && group != "ml_program" {
            return Err(self.error_here(format_args!("unexpected 'resource' section for dialect '{group}'")));
        }
        self.list_until("}", |parser| {
            let (span, key) = (parser.token_span(), parser.resource_key()?);
            if is_upstream {
                return Err(Failure::syntax(
                    span,
                    format_args!("unknown 'resource' key '{key}' for dialect '{group}'"),
                ));
            }
            parser.expect(":")?;
            let span = parser.token_span();
            let is_number = parser.at_number();
            if external && is_number {
                return Err(Failure::syntax(span, format_args!("expected string value for key '{key}'")));
            }
            let value = parser.resource_value()?;
            if (holds_blobs || is_number) && !matches!(value, ResourceValue::Blob { .. }) {
                return Err(Failure::syntax(span, blob_problem(&key, &value)));
            }
            resources.push(Resource { external, group: group.into(), key, value });
            Ok(())
        })
    }

    fn resource_value(&mut self) -> Parse<ResourceValue> {
        if let Some(value) = self.optional_bool() {
            return Ok(ResourceValue::Bool(value));
        }
        let Some(text) = self.optional_bytes()? else {
            let token = self.token();
            self.skip_token();
            return Ok(ResourceValue::String(token.as_bytes().into()));
        };
        let blob = text.split_at_checked(10).and_then(|(head, digits)| {
            let alignment = u32::from_le_bytes(decode_hex(head)?.try_into().ok()?);
            let data = super::literal::decode_hex_digits(digits)?;
            (alignment == 0 || alignment.is_power_of_two())
                .then(|| ResourceValue::Blob { alignment, data: Arc::new(data) })
        });
        Ok(blob.unwrap_or_else(|| ResourceValue::String(text.into())))
    }
}

/// Why `value` is no blob.
fn blob_problem(key: &str, value: &ResourceValue) -> String {
    let bytes = if let ResourceValue::String(text) = value { decode_hex(text) } else { None };
    let detail = match bytes.as_deref().map(<[u8]>::first_chunk) {
        None => String::new(),
        Some(None) => " to encode alignment in first 4 bytes".into(),
        Some(Some(&alignment)) => {
            format!(
                " to encode alignment in first 4 bytes, but got non-power-of-2 value: {}",
                u32::from_le_bytes(alignment)
            )
        }
    };
    format!("expected hex string blob for key '{key}'{detail}")
}
