; An op's header declares the arguments of its regions, so a function is a scope as a whole.
(operation !results (symbol_id) (region)) @local.scope
(region) @local.scope

(result name: (value_id) @local.definition.var)
(block_label arguments: (parentheses (value_id) @local.definition.parameter))
(operation (symbol_id) . (parentheses (value_id) @local.definition.parameter) (region))
(operation (value_id) @local.definition.var . "=")
(parentheses (value_id) @local.definition.var . "=")

(value_id) @local.reference
