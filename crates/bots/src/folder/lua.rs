//! A Lua bot, which is read into memory and so needs no folder to play in.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use botyard_core::{InputError, Script};

use crate::error::Result;
use crate::file_tree::FileTree;
use crate::snapshot::{LinkPolicy, Listing};
use crate::{PrepareError, files};

const MAX_BYTES: usize = 8 << 20;

/// Reads the main file, with all the Lua files in the folder as its modules.
pub fn read_lua(folder: &Path, main: &str, is_sandboxed: bool) -> Result<Script> {
    let links = if is_sandboxed { LinkPolicy::Keep } else { LinkPolicy::Follow };
    let listing = Listing::of_folder(folder, links)?;
    let mut modules = BTreeMap::new();
    let mut total_bytes = 0;
    for path in listing.paths().into_iter().filter(|path| files::has_extension(path, &["lua"])) {
        let code = match listing.read(path) {
            Ok(bytes) => files::to_lua(&bytes),
            // It is a link to nowhere, or to outside the folder.
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            Err(error) => return Err(PrepareError::reading(path.display(), &error)),
        };
        total_bytes += code.len();
        if total_bytes > MAX_BYTES {
            let cause = format!("its Lua files are over the limit of {} MiB", MAX_BYTES >> 20);
            return Err(InputError::new(cause).into());
        }
        modules.insert(files::with_slashes(path), code);
    }
    let file = files::with_slashes(files::path_in(main));
    let code =
        modules.get(&file).ok_or_else(|| InputError::unknown("Lua file", main, modules.keys()))?;
    Ok(Script { code: code.clone(), file, modules })
}
