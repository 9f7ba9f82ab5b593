(operation !results (symbol_id) (region) @function.inner) @function.outer

; Any op with a region, such as a module or a loop.
(operation (region) @class.inner) @class.outer

(operation (value_id) @parameter.inner)
(parentheses (value_id) @parameter.inner)
(brackets (value_id) @parameter.inner)

(comment) @comment.inner
(comment)+ @comment.outer
