//! The command line, run on scratch folders.

mod check;
mod dialects;
mod folder;
mod manners;
mod rewriting;
mod settings;
