//! Gives the main thread on Windows the stack that it has elsewhere, and that Lua's limits assume.

use std::env;

const STACK_BYTES: u32 = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    let is_msvc = env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|linker| linker == "msvc");
    let option = if is_msvc { "/STACK:" } else { "-Wl,--stack," };
    println!("cargo::rustc-link-arg={option}{STACK_BYTES}");
}
