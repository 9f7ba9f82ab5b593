//! A dialect-agnostic tree-sitter grammar for MLIR.

use tree_sitter_language::LanguageFn;

/// The language, for `tree_sitter::Parser::set_language`.
// SAFETY: the function is the one that the tree-sitter CLI generates in `src/parser.c`.
pub const LANGUAGE: LanguageFn = unsafe { LanguageFn::from_raw(tree_sitter_mlir) };

unsafe extern "C" {
    fn tree_sitter_mlir() -> *const ();
}
