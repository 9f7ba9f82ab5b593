//! One file a feature: each turns the protocol's parameters into offsets, and `ide`'s answer into the protocol's types.

pub mod annotations;
pub mod assistance;
pub mod code_actions;
pub mod diagnostics;
pub mod extensions;
pub mod navigation;
pub mod structure;
pub mod symbols;
pub mod tokens;
