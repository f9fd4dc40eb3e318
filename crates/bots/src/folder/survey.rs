//! What can be told of a bot's files without building or starting anything.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::cached_build::take_snapshot;
use super::config::FolderConfig;
use super::inspection::Inspection;
use crate::error::Result;
use crate::files::{self, has_extension};
use crate::languages::{HEADER_EXTENSIONS, is_source};
use crate::pattern::pattern;
use crate::snapshot::ItemRole;
use crate::source::Source;
use crate::{PrepareOptions, TargetGame};

/// The line in which a starter kit has the bot's name.
static NAME_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^([\w *]* )?(NAME|name)(: &str)? = "[^"]*";?$"#));

/// What tells one bot's files from another's.
#[derive(Debug, Clone, Default)]
pub struct Survey {
    /// The hash of its sources and libraries, which the prepared bot has too.
    pub hash: String,
    /// The [`code_fingerprint`] of each source file that is not empty, in ascending order.
    pub code: Vec<String>,
    /// A sentence on what was found in a bot that has no `bot.toml` at its top.
    pub recognised: Option<String>,
}

impl Survey {
    pub(crate) fn of(
        source: &Source,
        shown: &str,
        game: &dyn TargetGame,
        options: &PrepareOptions,
    ) -> Result<Self> {
        let inspection = Inspection::silently(source, shown, game, options)?;
        let config = FolderConfig::of(&inspection, shown, options)?;
        let snapshot = take_snapshot(&config, inspection.listing)?;
        let mut code = Vec::new();
        for (path, hashed) in &snapshot.items {
            let is_code = is_source(path) || has_extension(path, HEADER_EXTENSIONS);
            if !is_code || hashed.role != ItemRole::Source || !hashed.item.is_file() {
                continue;
            }
            match files::read_small(&hashed.item.origin) {
                Ok(bytes) if bytes.trim_ascii().is_empty() => {}
                Ok(bytes) => code.push(code_fingerprint(&files::to_code(&bytes))),
                // A file that large was generated, and so counts as it is.
                Err(_) => code.push(hashed.fingerprint.clone()),
            }
        }
        code.sort();
        let recognised = config.plan.describe_discovery();
        Ok(Self { hash: snapshot.hash_up_to(ItemRole::Library), code, recognised })
    }
}

/// A hash of a source file that leaves out line ends, blank lines and the bot's name.
pub fn code_fingerprint(code: &str) -> String {
    let mut hasher = blake3::Hasher::new();
    for line in code.split(['\n', '\r']).map(str::trim_end) {
        let is_name = line.contains(" = \"") && NAME_LINE.is_match(line);
        if !line.is_empty() && !is_name {
            hasher.update(line.as_bytes()).update(b"\n");
        }
    }
    hasher.finalize().to_hex()[..16].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_blank_lines_and_the_bots_name_make_no_difference() {
        let original = code_fingerprint("NAME = \"ada\"\nif x:\n    go()\n");
        assert_eq!(code_fingerprint("NAME = \"ben\"\r\n\r\nif x: \r\n    go()"), original);
        assert_ne!(code_fingerprint("NAME = \"ada\"\nif x:\ngo()\n"), original);
        assert_ne!(code_fingerprint("MODE = \"ada\"\nif x:\n    go()\n"), original);
    }
}
