//! A bot that is a folder with a `bot.toml`.

mod build;
mod copies;
mod manifest;
mod revision;
pub mod sources;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use botyard_core::text::clean_name;
use botyard_link::sandbox::{self, Files, Limits, ViewKind};
use botyard_link::{CommandLine, Program};
use botyard_referee::Script;
use toml::Spanned;

use crate::archive::{Archive, Capacity};
use crate::bot::{Kind, check_exists};
use crate::{AnyGame, Bot, Handling, Sandboxed, files};
pub use build::BuildFailed;
use copies::Copy;
use manifest::Manifest;
use sources::Sources;

pub const MANIFEST: &str = "bot.toml";

/// What it takes to make a copied folder's bot again on another machine.
#[derive(Debug, Clone)]
pub(crate) struct Origin {
    pub sources: PathBuf,
    pub run: Option<CommandLine>,
    pub limits: Limits,
    pub build_output: String,
}

pub(crate) fn is_meant_by(spec: &str) -> bool {
    Path::new(spec).is_dir() || revision::split(spec).is_some()
}

pub(crate) fn prepare(spec: &str, game: &dyn AnyGame, handling: &Handling) -> anyhow::Result<Bot> {
    match revision::split(spec).filter(|_| !Path::new(spec).is_dir()) {
        None => prepare_from(Path::new(spec), spec, game, handling),
        Some((folder, revision)) => {
            let past = revision::check_out(folder, revision)?;
            prepare_from(past.path(), spec, game, &Handling { copies: true, ..handling.clone() })
        }
    }
}

/// `handling` must make a copy.
pub(crate) fn unpack(
    zip: &[u8],
    spec: &str,
    game: &dyn AnyGame,
    handling: &Handling,
) -> anyhow::Result<Bot> {
    let capacity = Capacity { entries: sources::MAX_FILES, bytes: sources::MAX_BYTES };
    let unpacked = copies::draft()?;
    Archive::from_zip(zip, capacity)?.write_to(unpacked.path())?;
    prepare_from(unpacked.path(), spec, game, handling)
}

fn prepare_from(
    original: &Path,
    spec: &str,
    game: &dyn AnyGame,
    handling: &Handling,
) -> anyhow::Result<Bot> {
    let shown = Path::new(spec);
    let manifest = Manifest::read(original, shown, handling)?;
    if let Some(other) = manifest.game.as_ref().filter(|it| it.get_ref() != game.info().name) {
        let cause = format!("the bot plays `{other}`, not `{}`", game.info().name);
        return Err(manifest.blame(cause, other.span().start).into());
    }

    let is_sandboxed = handling.sandboxed != Sandboxed::Nothing;
    let copy = (is_sandboxed || handling.copies)
        .then(|| Copy::take(original, is_sandboxed, manifest.build.is_some()))
        .transpose()?;
    let folder = std::path::absolute(copy.as_ref().map_or(original, |copy| &copy.folder))?;
    let runnable = |command: &Spanned<CommandLine>| {
        let program = Program::new(command.get_ref().clone(), folder.clone());
        check_exists(&program).map_err(|error| manifest.blame(error, command.span().start))?;
        if is_sandboxed && manifest.is_written() && !sandbox::offers(&program.command.words()[0]) {
            let cause = "in the sandbox, a program must lie in the bot's folder or be on PATH";
            return Err(manifest.blame(cause, command.span().start).into());
        }
        let bytes = if is_sandboxed { room_for(&folder) } else { 0 };
        let files = Files::View { root: folder.clone(), bytes, kind: ViewKind::Copy };
        anyhow::Ok(Program { sandbox: handling.sandbox(files)?, ..program })
    };
    let content_hash = match (&copy, &manifest.build) {
        (Some(copy), build) => {
            if let Some(command) = build.as_ref().filter(|_| !copy.is_ready()) {
                build::build_copy(copy, shown, &runnable(command)?)?;
            }
            copy.mark_ready().map(|()| copy.content_hash.clone())?
        }
        (None, Some(command)) => build::ensure_built(original, || runnable(command))?.hash(),
        (None, None) => Sources::read(original)?.hash(),
    };
    let kind = match (&manifest.run, &manifest.lua) {
        (Some(command), None) => Kind::Program(runnable(command)?, manifest.protocol),
        (None, Some(main)) if game.takes_scripts() => Kind::Script(
            read_lua(&folder, main.get_ref(), is_sandboxed)
                .map_err(|error| manifest.blame(error, main.span().start))?,
        ),
        _ => return Err(no_way_to_start(&manifest, game).into()),
    };
    let origin = copy.map(|copy| Origin {
        build_output: fs::read_to_string(copy.build_log()).unwrap_or_default(),
        sources: copy.sources,
        run: handling.run.clone(),
        limits: handling.limits.clone(),
    });
    let name = manifest.name.as_deref().and_then(clean_name);
    Ok(Bot { name, content_hash: Some(content_hash), origin, ..Bot::new(spec, kind) })
}

fn room_for(folder: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let sizes = entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len());
    sizes.map(|bytes| bytes.next_multiple_of(4096)).sum()
}

fn no_way_to_start(manifest: &Manifest, game: &dyn AnyGame) -> InputError {
    let cause = match (&manifest.lua, game.takes_scripts()) {
        (Some(_), true) => "a bot has either `run` or `lua`".to_owned(),
        (Some(_), false) => {
            format!("{} has no Lua bots; say how to start it with `run`", game.info().name)
        }
        (None, true) => "missing field `lua` or `run`".to_owned(),
        (None, false) => "missing field `run`".to_owned(),
    };
    manifest.blame(cause, manifest.lua.as_ref().map_or(0, |main| main.span().start))
}

fn lies_within(path: &Path, folder: &Path) -> bool {
    let resolved = path.canonicalize().ok().zip(folder.canonicalize().ok());
    resolved.is_some_and(|(path, folder)| path.starts_with(folder))
}

/// The main file, with all the Lua files in the folder as its modules.
pub(crate) fn read_lua(
    folder: &Path,
    main: &str,
    is_sandboxed: bool,
) -> Result<Script, InputError> {
    const MAX_BYTES: usize = 8 << 20;
    let (mut modules, mut bytes) = (BTreeMap::new(), 0);
    let is_module = |path: &String| {
        files::is_lua(Path::new(path)) && (!is_sandboxed || lies_within(&folder.join(path), folder))
    };
    for path in Sources::read(folder)?.files.into_keys().filter(is_module) {
        let code = files::read_script(&folder.join(&path))?.code;
        bytes += code.len();
        if bytes > MAX_BYTES {
            return Err(InputError::new(format!(
                "its Lua files are over the limit of {} MiB",
                MAX_BYTES >> 20
            )));
        }
        modules.insert(path, code);
    }
    let file = main.trim_start_matches("./").to_owned();
    let code = modules
        .get(&file)
        .ok_or_else(|| InputError::unknown("Lua file", main, modules.keys()))?
        .clone();
    Ok(Script { file, code, modules })
}
