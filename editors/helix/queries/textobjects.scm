; Generated from grammar/queries/textobjects.scm by `cargo xtask grammar`.
(operation !results (symbol_id) (region) @function.inside) @function.around
(operation (region) @class.inside) @class.around
(operation (value_id) @parameter.inside)
(parentheses (value_id) @parameter.inside)
(brackets (value_id) @parameter.inside)
(comment) @comment.inside
(comment)+ @comment.around
