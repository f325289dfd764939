//! The language server.
//!
//! Read it in this order: `text` and `buffer` hold an open file; `problems`, `completion`, `hover`, `references` and
//! `rename` answer from the front end alone; `saving` has the workers derive; `requests` and `server` speak the protocol.

mod buffer;
mod completion;
mod hover;
mod problems;
mod references;
mod rename;
mod requests;
mod saving;
mod server;
#[cfg(test)]
mod tests;
mod text;
mod words;

pub use server::serve;
