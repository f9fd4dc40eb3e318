//! The `botyard` program.

use std::process::ExitCode;

use botyard_referee::Registry;

/// Lua spends a fifth of its time in the system's allocator, and far less in this one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    botyard::run(Registry::new(botyard::games()))
}
