//! A bot that comes as files: a folder, a zip file, a source file or a git revision.

mod folder_bot;
mod in_place;
mod lua;
mod ready;
mod recipe;
mod stored;
mod survey;
mod view;

use std::sync::Arc;

pub use folder_bot::{FolderBot, Workspace};
pub use lua::read_lua;
use ready::Ready;
use recipe::Recipe;
use survey::Survey;

use crate::bot::{BotKind, Executable};
use crate::error::Result;
use crate::names::Naming;
use crate::plan::{self, Start};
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
        let survey = Survey::of(source, shown, game, options)?;
        let recipe = Recipe::of(&survey, shown, options)?;
        let ready = Ready::make(&recipe, survey)?;
        finish(recipe, ready, game, protocol)
    };
    prepare().map_err(|error| error.within(shown))
}

fn finish(recipe: Recipe, ready: Ready, game: &dyn Game, known: Option<Protocol>) -> Result<Bot> {
    let naming = Naming { written: recipe.plan.name.clone(), ..Naming::default() };
    let content_hash = Some(ready.content_hash.clone());
    let has_libraries = ready.hash_with_libraries != ready.content_hash;
    let hash_with_libraries = has_libraries.then(|| ready.hash_with_libraries.clone());
    let build_output = ready.build_output().to_owned();
    let mut recognised = recipe.plan.finding();
    let kind = match recipe.plan.start.clone() {
        Start::Lua { main, line } => {
            let folder = ready.root().join(&recipe.plan.workdir);
            let script = read_lua(&folder, &main, recipe.is_sandboxed());
            BotKind::Script(script.map_err(|error| ready.blame(plan::blame(line.as_ref(), error)))?)
        }
        Start::Program(step, written) => {
            recipe.check_startable(&step, &ready.root()).map_err(|error| ready.blame(error))?;
            let folder = FolderBot::new(recipe, ready);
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
