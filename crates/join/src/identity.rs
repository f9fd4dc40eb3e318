//! What a bot is called at a host, and the key to which its row belongs.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use botyard_bots::names::Naming;
use botyard_core::text::clean_name;
use botyard_core::{NamedBot, public_names};
use botyard_referee::Game;
use botyard_results::data_folder;
use tempfile::NamedTempFile;

/// The file in the user's data folder from which all keys of this user follow.
const SECRET_FILE: &str = "join-secret";

/// Who a bot is, from one run of `botyard join` to the next.
#[derive(Clone)]
pub struct Identity {
    pub name: String,
    pub key: String,
}

impl Identity {
    /// A named bot keeps its key as long as its name, and any other as long as its path or command.
    pub fn of(naming: &Naming, game: &Game) -> Self {
        let (name, origin) = match naming.fixed() {
            Some(name) => (name.clone(), name),
            None => name_and_origin(naming),
        };
        let secret = user_secret().unwrap_or_else(|error| {
            tracing::warn!("cannot keep this bot's key, so a restart gets a new row: {error}");
            new_secret().to_vec()
        });
        let mut hasher = blake3::Hasher::new_keyed(blake3::hash(&secret).as_bytes());
        hasher.update(format!("{} {origin}", game.info.name).as_bytes());
        let name = clean_name(&name).unwrap_or_else(|| "bot".to_owned());
        Self { name, key: hasher.finalize().to_string() }
    }
}

/// The name shows no command, address or whole path, as any of those may hold a secret.
fn name_and_origin(naming: &Naming) -> (String, String) {
    let spec = &naming.spec;
    if !naming.is_built_in
        && let Ok(path) = Path::new(spec).canonicalize()
        && let Some(name) = path.file_name()
    {
        return (name.to_string_lossy().into_owned(), path.to_string_lossy().into_owned());
    }
    let name = public_names(&[NamedBot { name: spec, spec: Some(spec) }]).remove(0);
    (name, spec.clone())
}

/// Reads the secret, and makes it first if it is missing.
fn user_secret() -> io::Result<Vec<u8>> {
    let folder = data_folder().ok_or_else(|| io::Error::other("there is no home folder"))?;
    let path = folder.join(SECRET_FILE);
    if !path.exists() {
        fs::create_dir_all(&folder)?;
        // Only its owner can read a temporary file.
        let mut file = NamedTempFile::new_in(&folder)?;
        file.write_all(&new_secret())?;
        // Another run may have been quicker, and then its secret counts.
        if let Err(failure) = file.persist_noclobber(&path)
            && !path.exists()
        {
            return Err(failure.error);
        }
    }
    let secret = fs::read(&path)?;
    // All users with an empty file would have the same keys.
    if secret.is_empty() {
        return Err(io::Error::other(format!("{} is empty; delete it", path.display())));
    }
    Ok(secret)
}

fn new_secret() -> [u8; 32] {
    let mut secret = [0; 32];
    getrandom::fill(&mut secret).expect("the system has a source of randomness");
    secret
}
