//! The sandbox with real processes, through the example program `sandboxed`.
//!
//! When root runs these tests, each runs a second time as an ordinary user.
#![cfg(target_os = "linux")]

mod failures;
mod limits;
mod machine;
mod privacy;
mod real_toolchains;
mod toolchains;
mod views;
