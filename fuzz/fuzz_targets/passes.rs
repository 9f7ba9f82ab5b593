//! Every pass turns valid IR into valid IR.

#![no_main]

use mlir_analyzer_fuzz::{open, run, text};
use rewrite::{Pass, Pipeline};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| run(|| {
    let document = open(&text(bytes));
    for unit in document.units().filter(|unit| unit.errors().is_empty()) {
        for pass in Pass::all() {
            let mut pipeline = Pipeline::default();
            pipeline.push(pass.name, "").unwrap();
            pipeline.run(&mut unit.module().clone(), &mut ide::verify_after_pass).unwrap();
        }
    }
}));
