[(region) (block) (dictionary) (dense_literal) (file_metadata)] @fold
