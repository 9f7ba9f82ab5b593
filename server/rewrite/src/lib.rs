//! The rewriter, its drivers, dataflow analyses and the pass manager.
