//! Any TableGen text evaluates to records or to an error.

#![no_main]

use std::path::Path;

use mlir_analyzer_fuzz::{run, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| run(|| {
    // Every include is the text itself, so no file is read.
    let read = |_: &Path| Ok(text(bytes));
    tablegen::evaluate(Path::new("fuzz.td"), tablegen::Sources { include_dirs: &[], read: &read });
}));
