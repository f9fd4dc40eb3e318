//! Lists the files of the manual, so that the site serves every page that another leads to.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const FOLDER: &str = "manual";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let root = std::path::absolute(FOLDER)?;
    let mut entries = String::new();
    for file in files_below(&root)? {
        let name = file.strip_prefix(&root).expect("the file is below the root");
        entries += &format!("({name:?}, include_bytes!({file:?})),\n");
    }
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out_dir.join("manual_files.rs"), format!("&[\n{entries}]"))
}

/// The pages, pictures and schemas below a folder, in the order of their paths.
fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let extension = path.extension().unwrap_or_default();
        if path.is_dir() {
            files.extend(files_below(&path)?);
        } else if ["md", "png", "json"].iter().any(|served| extension == *served) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
