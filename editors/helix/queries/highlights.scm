; Generated from grammar/queries/highlights.scm by `cargo xtask grammar`.
(comment) @comment
(keyword) @keyword
["attributes" "loc"] @keyword
[(op_name) (generic_op_name)] @function.builtin
(symbol_id) @function
(block_id) @label
(value_id) @variable
(block_label arguments: (parentheses (value_id) @variable.parameter))
(builtin_type) @type.builtin
(type_id) @type
(attribute_id) @attribute
(builtin_attribute name: _ @attribute)
"dense<" @attribute
(dense_literal ">" @attribute)
[(number) (dimensions) (payload)] @constant.numeric
(boolean) @constant.builtin.boolean
[(string) (blob)] @string
(attribute_name) @variable.other.member
(named_attribute name: (string) @variable.other.member)
(angles (keyword) @constant)
(angles (parentheses (keyword) @constant))
(angles (brackets (keyword) @constant))
(angles (keyword) @variable.other.member . "=")
(dictionary (keyword) @variable.other.member)
[(operator) "=" "->"] @operator
["," ":"] @punctuation.delimiter
["(" ")" "[" "]" "{" "}" "{-#" "#-}"] @punctuation.bracket
(angles ["<" ">"] @punctuation.bracket)
