//! The built-in table and the hand-written code agree.

use ods::Registry;

#[test]
fn every_check_is_for_a_defined_op() {
    mlir_analyzer_dialects::install();
    let strays: Vec<_> = verify::checked_ops().filter(|name| Registry::builtin().op(name).is_none()).collect();
    assert_eq!(strays, [""; 0]);
}

#[test]
fn every_default_and_buildable_type_can_be_read() {
    mlir_analyzer_dialects::install();
    let literals = Registry::builtin().dialects().flat_map(|dialect| dialect.literals());
    let unread: Vec<_> = literals.filter(|literal| literal.attr().is_none()).map(|literal| &literal.text).collect();
    assert_eq!(unread, [""; 0]);
}

#[test]
fn every_dialect_has_tests_of_valid_and_of_invalid_text() {
    let tests = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests");
    let files =
        ods::table::dialect_names().flat_map(|name| ["syntax", "invalid"].map(|kind| format!("{name}/{kind}.mlir")));
    let missing: Vec<_> = files.filter(|file| !tests.join(file).exists()).collect();
    assert_eq!(missing, [""; 0]);
}
