; Captures have Neovim's names. Where several patterns match a node, the last one wins.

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

[(number) (dimensions) (payload)] @number
(boolean) @boolean
[(string) (blob)] @string

(attribute_name) @property
(named_attribute name: (string) @property)

; Words inside a type or an attribute are dimensions, parameters and enum cases.
(angles (keyword) @constant)
(angles (parentheses (keyword) @constant))
(angles (brackets (keyword) @constant))
(angles (keyword) @property . "=")
(dictionary (keyword) @property)

[(operator) "=" "->"] @operator
["," ":"] @punctuation.delimiter
["(" ")" "[" "]" "{" "}" "{-#" "#-}"] @punctuation.bracket
(angles ["<" ">"] @punctuation.bracket)
