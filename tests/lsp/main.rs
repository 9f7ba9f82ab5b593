//! Whole sessions with the language server.

mod client;
mod editing;
mod features;
mod protocol;
