//! Whole sessions with the language server.

mod client;
mod dialects;
mod editing;
mod features;
mod protocol;
