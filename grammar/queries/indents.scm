[(region) (dictionary) (parentheses) (brackets) (file_metadata)] @indent.begin

["}" ")" "]" "#-}" (block_label)] @indent.branch
