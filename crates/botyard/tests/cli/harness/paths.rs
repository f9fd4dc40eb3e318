//! Where the binary, the repository and the shared material are.

use std::path::{Path, PathBuf};

pub const BOTYARD: &str = env!("CARGO_BIN_EXE_botyard");

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A file of the material that lies beside a maintainer's checkout.
pub fn shared(name: &str) -> PathBuf {
    let path = repository().join("../shared").join(name);
    path.canonicalize().unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
