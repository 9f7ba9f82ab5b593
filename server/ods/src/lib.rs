//! Definitions of ops, types and attributes as data.
