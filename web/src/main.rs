//! The wasm module: the library's exports, and nothing to run at the start. It is a program because
//! Cargo gives up link-time optimisation for a `cdylib` that is also used as a Rust library.

use highwater_web as _;

fn main() {}
