//! The bots that set a grading's levels.

use std::path::Path;

use botyard_bots::class::Submission;
use botyard_bots::{Bot, BotSpec, PrepareOptions, names};
use botyard_core::{InputError, Level, NamedBot, public_names};
use botyard_referee::{Game, MatchSpec, StopToken};
use itertools::Itertools;

use crate::BatchError;
use crate::entrants::{PreparedEntrant, prepare_entrants};

/// A bot that every submission plays against.
pub struct Opponent {
    /// Its name for the teacher.
    pub name: String,
    /// Its name for the students, which tells neither whose it is nor where it lies.
    pub public_name: String,
    /// What its matches are stored under.
    pub(super) hash: String,
    pub(super) bot: Bot,
}

impl Opponent {
    pub fn is_built_in(&self) -> bool {
        self.bot.naming.is_built_in
    }

    /// How a student names it in a command.
    pub fn argument(&self) -> &str {
        if self.is_built_in() { &self.bot.naming.spec } else { &self.public_name }
    }
}

/// The game's built-in bots, apart from the one that does nothing.
pub fn usual_opponents(game: &Game) -> Vec<String> {
    let mut levels = Vec::from_iter(game.info.bots.iter().map(|bot| bot.level));
    if levels.len() > 1 {
        levels.retain(|&level| level != Level::Idle);
    }
    levels.iter().map(|level| format!("builtin:{level}")).collect()
}

/// Builds and tries the opponents, all of which must be able to play.
pub fn prepare_opponents(
    arguments: &[String],
    submissions: &[Submission],
    template: &MatchSpec,
    options: &PrepareOptions,
    stop: &StopToken,
) -> Result<Vec<Opponent>, BatchError> {
    let arguments = Vec::from_iter(arguments.iter().unique());
    let specs = arguments.iter().map(|argument| BotSpec::parse(argument, template.game));
    let specs: Result<Vec<_>, InputError> = specs.collect();
    let specs = specs?;
    let entrants = prepare_entrants(&specs, template, options, 1, stop)?;
    let namings = Vec::from_iter(specs.iter().map(BotSpec::naming));
    let named = entrants.iter().zip(&namings);
    let named =
        named.map(|(entrant, naming)| NamedBot { name: &entrant.name, spec: Some(&naming.spec) });
    let mut public_names = public_names(&Vec::from_iter(named));

    let mut opponents = Vec::new();
    for (index, (spec, entrant)) in specs.iter().zip(entrants).enumerate() {
        let PreparedEntrant { name, bot, built_in_version, .. } = entrant;
        let mut bot = bot.map_err(|failure| BatchError::BotCannotPlay {
            name: name.clone(),
            source: failure.into(),
        })?;
        let path = Path::new(&bot.naming.spec);
        let is_a_students = names::student_in(path).is_some()
            || spec.has_files() && submissions.iter().any(|submission| submission.holds(path));
        if is_a_students && !spec.is_named() {
            public_names[index] = format!("opponent-{}", index + 1);
        }
        let public_name = public_names[index].clone();
        let hash = match (built_in_version, bot.fullest_hash()) {
            (Some(version), _) => format!("{} {version}", bot.naming.spec),
            (None, Some(hash)) if bot.is_portable() => hash.clone(),
            (None, hash) => format!("{} {}", bot.naming.spec, hash.into_iter().join("")),
        };
        bot.naming.from_user = Some(public_name.clone());
        opponents.push(Opponent { name, public_name, hash, bot });
    }
    Ok(opponents)
}
