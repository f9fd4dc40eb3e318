//! A bot that comes as files: a folder, a zip file, a source file or a git revision.

mod built_files;
mod cached_build;
mod config;
mod folder_bot;
mod in_place;
mod inspection;
mod lua;
mod writable_copy;

use std::sync::Arc;

use built_files::BuiltFiles;
use config::FolderConfig;
pub use folder_bot::{FolderBot, Workspace};
use inspection::Inspection;
pub use lua::read_lua;

use crate::bot::{BotKind, Executable};
use crate::error::Result;
use crate::names::Naming;
use crate::plan::{self, StartMethod};
use crate::source::Source;
use crate::{Bot, Game, PrepareOptions, Protocol, ProtocolGuess};

/// `shown` is what the user calls the bot. A `protocol` that is known already is not tried out.
pub fn prepare(
    source: &Source,
    shown: &str,
    game: &dyn Game,
    options: &PrepareOptions,
    protocol: Option<Protocol>,
) -> Result<Bot> {
    let prepare = || {
        let inspection = Inspection::of(source, shown, game, options)?;
        let config = FolderConfig::of(&inspection, shown, options)?;
        let ready = BuiltFiles::make(&config, inspection)?;
        finish(config, ready, game, protocol)
    };
    prepare().map_err(|error| error.within(shown))
}

fn finish(
    config: FolderConfig,
    ready: BuiltFiles,
    game: &dyn Game,
    known: Option<Protocol>,
) -> Result<Bot> {
    let naming = Naming { written: config.plan.name.clone(), ..Naming::default() };
    let content_hash = Some(ready.content_hash.clone());
    let has_libraries = ready.hash_with_libraries != ready.content_hash;
    let hash_with_libraries = has_libraries.then(|| ready.hash_with_libraries.clone());
    let build_output = ready.build_output().to_owned();
    let mut recognised = config.plan.finding();
    let kind =
        match config.plan.start.clone() {
            StartMethod::Lua { main, line } => {
                let folder = ready.root().join(&config.plan.workdir);
                let script = read_lua(&folder, &main, config.is_sandboxed());
                BotKind::Script(script.map_err(|error| {
                    ready.or_cache_lost(plan::locate_error(line.as_ref(), error))
                })?)
            }
            StartMethod::Program(step, written) => {
                config
                    .check_startable(&step, &ready.root())
                    .map_err(|error| ready.or_cache_lost(error))?;
                let folder = FolderBot::new(config, ready);
                let guess = match written.or(known) {
                    Some(protocol) => ProtocolGuess::Proven(protocol),
                    None => folder.find_protocol(game)?,
                };
                if let (Some(sentence), None, ProtocolGuess::Proven(protocol)) =
                    (&mut recognised, written, guess)
                {
                    *sentence += &format!("; it talks over {protocol}");
                }
                BotKind::Program(Executable::Folder(Arc::new(folder)), guess.protocol())
            }
        };
    Ok(Bot { naming, kind, content_hash, hash_with_libraries, recognised, build_output })
}
