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
