//! A bot that comes as files: a folder, a zip file, a source file or a git revision.

mod in_place;
mod lua;
mod stored;
mod survey;
mod view;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use botyard_core::lock;
use botyard_link::sandbox::{Files, ViewKind};
use botyard_link::{CommandLine, Program, toolchain};

use in_place::InPlace;
pub use lua::read_lua;
use stored::Stored;
use survey::Survey;
use view::View;

use crate::bot::{BotKind, Executable, Instance};
use crate::error::Result;
use crate::names::Naming;
use crate::plan::{self, Author, Plan, Start, Step};
use crate::requirements::{Libraries, Requirements};
use crate::snapshot::{Links, Role};
use crate::source::Source;
use crate::{
    Bot, Game, MachineFault, PrepareOptions, Protocol, ProtocolGuess, cache, languages, startable,
};

/// All that it takes to make a bot ready, again if the cache is deleted.
#[derive(Debug)]
pub struct Recipe {
    source: Source,
    /// What the user calls the bot.
    shown: String,
    plan: Plan,
    requirements: Option<Requirements>,
    pub options: PrepareOptions,
}

#[derive(Debug)]
pub struct FolderBot {
    pub recipe: Recipe,
    ready: Mutex<Arc<Ready>>,
}

/// A bot's built files and its libraries.
#[derive(Debug)]
struct Ready {
    place: Place,
    libraries: Option<Libraries>,
    content_hash: String,
    hash_with_libraries: String,
}

#[derive(Debug)]
enum Place {
    InPlace(InPlace),
    Stored(Stored),
}

/// The files that one instance plays with. They stay in the cache while this lives.
pub struct Workspace {
    ready: Arc<Ready>,
    view: Option<View>,
}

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
        let recipe = Recipe {
            source: survey.source.clone(),
            shown: shown.to_owned(),
            plan: survey.plan.clone(),
            requirements: Requirements::of(&survey.listing, &survey.plan, shown)?,
            options: options.clone(),
        };
        let ready = recipe.make_ready(survey)?;
        finish(recipe, ready, game, protocol)
    };
    prepare().map_err(|error| error.within(shown))
}

fn finish(recipe: Recipe, ready: Ready, game: &dyn Game, known: Option<Protocol>) -> Result<Bot> {
    let naming = Naming { written: recipe.plan.name.clone(), ..Naming::default() };
    let content_hash = Some(ready.content_hash.clone());
    let hash_with_libraries = (ready.hash_with_libraries != ready.content_hash)
        .then(|| ready.hash_with_libraries.clone());
    let build_output = ready.build_output().to_owned();
    let mut recognised = match &recipe.plan.author {
        Author::Botyard(sentence) => Some(sentence.clone()),
        _ => None,
    };
    let kind = match recipe.plan.start.clone() {
        Start::Lua { main, line } => {
            let script =
                read_lua(&ready.root().join(&recipe.plan.workdir), &main, recipe.is_sandboxed());
            BotKind::Script(script.map_err(|error| ready.blame(plan::blame(line.as_ref(), error)))?)
        }
        Start::Program(step, written) => {
            recipe.check_startable(&step, &ready.root()).map_err(|error| ready.blame(error))?;
            let folder = FolderBot { recipe, ready: Mutex::new(Arc::new(ready)) };
            let guess = match written.or(known) {
                Some(protocol) => ProtocolGuess::Proven(protocol),
                None => folder.find_protocol(game)?,
            };
            if let (Some(sentence), ProtocolGuess::Proven(protocol)) = (&mut recognised, guess) {
                *sentence += &format!(" and talks over {protocol}");
            }
            let (ProtocolGuess::Proven(protocol) | ProtocolGuess::Unproven(protocol)) = guess;
            BotKind::Program(Executable::Folder(Arc::new(folder)), protocol)
        }
    };
    Ok(Bot { naming, kind, content_hash, hash_with_libraries, recognised, build_output })
}

impl Recipe {
    fn is_sandboxed(&self) -> bool {
        self.options.sandboxes_folders()
    }

    fn links(&self) -> Links {
        self.options.links()
    }

    fn make_ready(&self, survey: Survey) -> Result<Ready> {
        self.check_commands()?;
        let requirements = self.requirements.as_ref();
        let installed = requirements.map(|wanted| wanted.install(self.is_sandboxed()));
        let libraries = installed.transpose()?.flatten();
        let is_in_place = matches!(self.source, Source::Folder(_))
            && !self.options.copies
            && !self.is_sandboxed();
        let (place, snapshot) = if is_in_place {
            let (folder, snapshot) = InPlace::build(self, survey.listing, libraries.as_ref())?;
            (Place::InPlace(folder), snapshot)
        } else {
            let made = Stored::make(self, survey.listing, libraries.as_ref());
            let (stored, snapshot) = made.map_err(|error| survey.open.blame(error))?;
            (Place::Stored(stored), snapshot)
        };
        let content_hash = snapshot.content_hash();
        let hash_with_libraries = snapshot.hash_up_to(Role::Library);
        Ok(Ready { place, libraries, content_hash, hash_with_libraries })
    }

    /// A sandbox shows the program that a command names, so a stranger may not name just any.
    fn check_commands(&self) -> Result<()> {
        if !self.is_sandboxed() || self.plan.author != Author::Manifest {
            return Ok(());
        }
        for step in self.plan.build.iter().chain(self.plan.run()) {
            let program = step.command.program();
            if !botyard_link::sandbox::offers(program) && std::path::Path::new(program).exists() {
                let cause = "in the sandbox, a program must lie in the bot's folder or be on PATH";
                let error = botyard_core::InputError::new(cause);
                return Err(plan::blame(step.line.as_ref(), error.into()));
            }
        }
        Ok(())
    }

    fn command(step: &Step) -> CommandLine {
        step.command.clone().with_python(toolchain::python())
    }

    fn check_startable(&self, step: &Step, root: &std::path::Path) -> Result<()> {
        let command = Self::command(step);
        let checked = startable::check(&command, &root.join(&self.plan.workdir));
        let checked = checked.map_err(|error| {
            if self.source.is_archive() { startable::explain_venv(&command, error) } else { error }
        });
        checked.map_err(|error| plan::blame(step.line.as_ref(), error))
    }

    /// Without a sandbox, for the files in `root`.
    fn program(
        &self,
        step: &Step,
        root: &std::path::Path,
        libraries: Option<&Libraries>,
    ) -> Program {
        let mut program = Program::new(Self::command(step), root.join(&self.plan.workdir));
        if let Some(libraries) = libraries {
            libraries.add_to(&mut program);
        }
        program
    }
}

impl Ready {
    fn root(&self) -> PathBuf {
        match &self.place {
            Place::InPlace(folder) => folder.root().to_owned(),
            Place::Stored(stored) => stored.playable().folder(),
        }
    }

    fn build_output(&self) -> &str {
        match &self.place {
            Place::InPlace(_) => "",
            Place::Stored(stored) => stored.build_output(),
        }
    }

    fn entries(&self) -> impl Iterator<Item = &cache::Entry> {
        let own = match &self.place {
            Place::InPlace(_) => None,
            Place::Stored(stored) => Some(stored.playable()),
        };
        own.into_iter().chain(self.libraries.as_ref().map(|libraries| &libraries.entry))
    }

    fn is_present(&self) -> bool {
        self.entries().all(cache::Entry::is_present)
    }

    /// Has whatever is no longer whole made again.
    fn check_whole(&self) -> std::result::Result<(), MachineFault> {
        let mut outcome = Ok(());
        for entry in self.entries().filter(|entry| !entry.is_whole()) {
            entry.discard();
            outcome = Err(MachineFault::CacheLost);
        }
        outcome
    }

    /// An error about files that have vanished from the cache is not the bot's fault.
    fn blame(&self, error: crate::PrepareError) -> crate::PrepareError {
        self.check_whole().err().map_or(error, Into::into)
    }
}

impl FolderBot {
    /// Makes its files again if the cache has lost them, and if they are still the same.
    fn ready(&self) -> Result<Arc<Ready>> {
        let mut ready = lock(&self.ready);
        if !ready.is_present() {
            let Recipe { source, plan, options, .. } = &self.recipe;
            let made = Survey::again(source, plan, options)
                .and_then(|survey| self.recipe.make_ready(survey));
            match made {
                Ok(made) if made.hash_with_libraries == ready.hash_with_libraries => {
                    *ready = Arc::new(made)
                }
                Err(error) if !error.is_the_bots_fault() => return Err(error),
                _ => return Err(MachineFault::CacheLost.into()),
            }
        }
        Ok(ready.clone())
    }

    pub fn is_present(&self) -> bool {
        lock(&self.ready).is_present()
    }

    /// Where its built files lie.
    pub fn directory(&self) -> PathBuf {
        lock(&self.ready).root()
    }

    pub fn is_in_place(&self) -> bool {
        matches!(lock(&self.ready).place, Place::InPlace(_))
    }

    /// Its files as they were before the build.
    pub fn sources(&self) -> Result<crate::archive::Archive> {
        match &self.ready()?.place {
            Place::Stored(stored) => stored.sources(),
            Place::InPlace(folder) => crate::archive::Archive::of_sources(folder.root()),
        }
    }

    pub fn instance(&self) -> Result<Instance> {
        const MOST_COPIED_BYTES: u64 = 2 << 20;
        let recipe = &self.recipe;
        let step = recipe.plan.run().expect("only programs have instances");
        let ready = self.ready()?;
        let libraries = ready.libraries.as_ref();
        let mut view = None;
        let mut program = recipe.program(step, &ready.root(), libraries);
        if let Place::Stored(stored) = &ready.place {
            let entry = stored.playable();
            if recipe.is_sandboxed() {
                let bytes = entry.extent().room();
                let kind =
                    if bytes <= MOST_COPIED_BYTES { ViewKind::Copy } else { ViewKind::Layer };
                let files = Files::View { root: entry.folder(), bytes, kind };
                program.sandbox = Some(recipe.options.sandbox(files)?);
            } else {
                let own = View::of(entry).map_err(|error| ready.blame(error))?;
                program = recipe.program(step, &own.folder(), libraries);
                view = Some(own);
            }
        }
        Ok(Instance { program, workspace: Some(Workspace { ready, view }) })
    }

    /// Only what was seen for certain is remembered.
    fn find_protocol(&self, game: &dyn Game) -> Result<ProtocolGuess> {
        let hash = lock(&self.ready).hash_with_libraries.clone();
        let command = self.recipe.plan.run().map(|step| &step.command);
        let note = cache::name("protocol", (game.name(), hash, command));
        if let Some(protocol) = cache::read_note(&note) {
            return Ok(ProtocolGuess::Proven(protocol));
        }
        let instance = self.instance()?;
        let guess = game.try_protocol(&instance.program, self.recipe.options.startup);
        let guess = guess.map_err(|error| MachineFault::system("cannot start the bot", error))?;
        if let ProtocolGuess::Proven(protocol) = guess {
            cache::write_note(&note, &protocol);
            return Ok(guess);
        }
        instance.verify(true)?;
        // A server that reads its stdin is waiting for the keyboard.
        if languages::uses_sockets(&self.directory()) {
            return Ok(ProtocolGuess::Unproven(Protocol::Native));
        }
        Ok(guess)
    }
}

impl Workspace {
    pub fn verify(&self, misbehaved: bool) -> std::result::Result<(), MachineFault> {
        if !self.ready.is_present() || self.view.as_ref().is_some_and(View::is_lost) {
            return Err(MachineFault::CacheLost);
        }
        if misbehaved {
            self.ready.check_whole()?;
            if self.view.is_some() && cache::is_disk_full() {
                return Err(MachineFault::system(
                    "the bot had no room",
                    "the cache's disk is full",
                ));
            }
        }
        Ok(())
    }
}
