#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mlir_analyzer_fuzz::run(mlir_analyzer_fuzz::edits, bytes));
