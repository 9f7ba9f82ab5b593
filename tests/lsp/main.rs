//! Whole sessions with the language server.

mod client;
mod editing;
mod protocol;
