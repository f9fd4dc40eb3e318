//! The steps from a bot's files to a bot that is ready to play.

use std::sync::Arc;

use botyard_core::Script;

use super::built_files::BuiltFiles;
use super::config::FolderConfig;
use super::folder_bot::FolderBot;
use super::inspection::Inspection;
use super::lua::read_lua;
use crate::bot::{Bot, BotKind, Executable};
use crate::error::Result;
use crate::names::Naming;
use crate::plan::{self, MANIFEST, ManifestLine, StartMethod};
use crate::source::Source;
use crate::{PrepareError, PrepareOptions, Protocol, ProtocolGuess, TargetGame};

/// Finds the bot in `source`, builds it, and checks that it can start.
///
/// `shown` is what the user calls the bot. A protocol that is known already is not tried out.
pub fn prepare(
    source: &Source,
    shown: &str,
    game: &dyn TargetGame,
    options: &PrepareOptions,
    known_protocol: Option<Protocol>,
) -> Result<Bot> {
    let run_steps = || {
        let inspection = Inspection::of(source, shown, game, options)?;
        let config = FolderConfig::of(&inspection, shown, options)?;
        let built = BuiltFiles::make(&config, inspection)?;
        make_bot(config, built, game, known_protocol)
    };
    run_steps().map_err(|error| explain_lone_manifest(source, error).within(shown))
}

/// Adds the likely cause if someone has named a `bot.toml` and meant its folder.
fn explain_lone_manifest(source: &Source, mut error: PrepareError) -> PrepareError {
    if let (Source::File(path), PrepareError::Input(input)) = (source, &mut error)
        && path.ends_with(MANIFEST)
    {
        input.cause += "; a single file plays without those beside it, so name its folder";
    }
    error
}

/// Whether [`prepare`] has a build to run or packages to install, unless the cache has them.
pub fn needs_build(
    source: &Source,
    shown: &str,
    game: &dyn TargetGame,
    options: &PrepareOptions,
) -> Result<bool> {
    let config = Inspection::of(source, shown, game, options)
        .and_then(|inspection| FolderConfig::of(&inspection, shown, options))
        .map_err(|error| error.within(shown))?;
    Ok(config.plan.build.is_some() || config.requirements.is_some())
}

fn make_bot(
    config: FolderConfig,
    built: BuiltFiles,
    game: &dyn TargetGame,
    known_protocol: Option<Protocol>,
) -> Result<Bot> {
    let naming = Naming { from_manifest: config.plan.name.clone(), ..Naming::default() };
    let content_hash = Some(built.content_hash.clone());
    let has_libraries = built.hash_with_libraries != built.content_hash;
    let hash_with_libraries = has_libraries.then(|| built.hash_with_libraries.clone());
    let build_output = built.build_output().to_owned();
    let mut recognised = config.plan.describe_discovery();

    let kind = match config.plan.start.clone() {
        StartMethod::Lua { main, line } => {
            BotKind::Script(load_script(&config, &built, &main, line.as_ref())?)
        }
        StartMethod::Program { run, protocol: written_protocol } => {
            let startable = config.check_startable(&run, &built.root());
            startable.map_err(|error| built.or_cache_lost(error))?;
            let options = config.options.clone();
            let folder = FolderBot::new(config, built);
            let guess = match written_protocol.or(known_protocol) {
                Some(protocol) => ProtocolGuess::Proven(protocol),
                None => folder.find_protocol(game, &options)?,
            };
            if written_protocol.is_none()
                && let ProtocolGuess::Proven(protocol) = guess
                && let Some(sentence) = &mut recognised
            {
                *sentence += &format!("; it talks over {protocol}");
            }
            BotKind::Program(Executable::Folder(Arc::new(folder)), guess.protocol())
        }
    };
    Ok(Bot { naming, kind, content_hash, hash_with_libraries, recognised, build_output })
}

/// Reads a Lua bot whose main file is named on `line` of its `bot.toml`, if it has one.
fn load_script(
    config: &FolderConfig,
    built: &BuiltFiles,
    main: &str,
    line: Option<&ManifestLine>,
) -> Result<Script> {
    let folder = built.root().join(&config.plan.workdir);
    read_lua(&folder, main, config.is_sandboxed())
        .map_err(|error| plan::locate_error(line, error))
        .map_err(|error| built.or_cache_lost(error))
}
