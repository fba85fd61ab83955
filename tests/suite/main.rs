//! Tests through the public interfaces: the library, and the real binary.
//!
//! They are one program so that they are linked once.

mod analyse;
mod check;
mod data;
mod files;
mod library;
mod mates;
mod play;
mod properties;
mod public_data;
mod support;
#[cfg(feature = "train")]
mod train;
mod trees;
mod uci;
