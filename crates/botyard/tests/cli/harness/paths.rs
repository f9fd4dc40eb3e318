//! Where the binary, the repository and the shared material are.

use std::path::{self, Path, PathBuf};

pub const BOTYARD: &str = env!("CARGO_BIN_EXE_botyard");

pub fn repository() -> PathBuf {
    path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).unwrap()
}

/// A file of the material that lies beside a maintainer's checkout.
pub fn shared(name: &str) -> PathBuf {
    let path = repository().join("../shared").join(name);
    path.canonicalize().unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
