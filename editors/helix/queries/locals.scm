; Generated from grammar/queries/locals.scm by `cargo xtask grammar`.
(operation !results (symbol_id) (region)) @local.scope
(region) @local.scope
(result name: (value_id) @local.definition.variable)
(block_label arguments: (parentheses (value_id) @local.definition.variable.parameter))
(operation (symbol_id) . (parentheses (value_id) @local.definition.variable.parameter) (region))
(operation (value_id) @local.definition.variable . "=")
(parentheses (value_id) @local.definition.variable . "=")
(value_id) @local.reference
