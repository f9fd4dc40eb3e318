//! Lists the files of the manual, so that the site serves every page that another leads to.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = env::current_dir()?;
    let mut entries = String::new();
    for file in files_below(&root)? {
        let relative = file.strip_prefix(&root).expect("the file is below the root");
        let name = relative.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        entries += &format!("({name:?}, include_bytes!({file:?})),\n");
    }
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out_dir.join("files.rs"), format!("&[\n{entries}]"))
}

/// The pages, pictures and schemas below a folder, in the order of their paths.
fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        // A packaged crate has a hidden file of Cargo's.
        if entry.file_name().to_string_lossy().starts_with('.') {
            continue;
        }
        let path = entry.path();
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
