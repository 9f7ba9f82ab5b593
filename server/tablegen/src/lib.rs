//! Evaluates TableGen files to records.
