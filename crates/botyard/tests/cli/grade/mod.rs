//! `botyard grade`.

mod again;
mod class;
mod levels;
mod pages;
#[cfg(target_os = "linux")]
mod programs;
mod roster;
mod submissions;
