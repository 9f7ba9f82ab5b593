; Generated from grammar/queries/indents.scm by `cargo xtask grammar`.
[(region) (dictionary) (parentheses) (brackets) (file_metadata)] @indent
["}" ")" "]" "#-}" (block_label)] @outdent
