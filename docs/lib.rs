//! Botyard's manual: the pages, pictures and schemas of this folder.

/// Each file with its path in this folder, which has `/` on every system. `build.rs` lists them.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
