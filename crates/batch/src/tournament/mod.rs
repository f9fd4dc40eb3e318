//! A tournament: its bots are made ready, and then its rounds are played.

mod folder;
mod manifest;
mod results;
mod schedule;
mod standings;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;

use botyard_bots::{BotSpec, PrepareOptions};
use botyard_core::text::{counted, printable};
use botyard_core::{InputError, Seed};
use botyard_runner::{Bot, MatchSpec, StopToken, fresh_seed};

use folder::TournamentFolder;
pub use folder::{read, replay_name};
pub use manifest::{Entrant, System, TournamentConfig, TournamentManifest};
pub use results::{Duel, EntrantTotals, MatchRecord, Results};
use schedule::Fixture;
pub use schedule::TournamentRound;
pub use standings::{BotProblem, EntrantDetails, EntrantStanding, TournamentSummary};

use crate::{MatchJob, PlayedMatch, Pool, Resources, field, rules};

pub struct Tournament<'a> {
    /// Without bots.
    pub spec: MatchSpec,
    /// `None` for a fresh one, or for that of the run that this goes on from.
    pub seed: Option<Seed>,
    pub bots: Vec<BotSpec<'a>>,
    pub options: PrepareOptions,
    pub system: System,
    pub seats: usize,
    pub games: u32,
    pub swiss_rounds: Option<usize>,
    pub out: Option<PathBuf>,
}

/// A tournament whose bots are ready.
pub struct OpenTournament {
    pub results: Results,
    spec: MatchSpec,
    /// `None` for an entrant that is withdrawn.
    bots: Vec<Option<Bot>>,
    folder: Option<TournamentFolder>,
    pool: Pool,
}

impl Tournament<'_> {
    pub fn open(&self, resources: &Resources, stop: &StopToken) -> anyhow::Result<OpenTournament> {
        let (folder, earlier) =
            self.out.as_deref().map(TournamentFolder::open).transpose()?.unzip();
        let earlier = earlier.flatten();
        let then = earlier.as_ref().map(|results| &results.manifest);
        let config = self.config(then.map(|it| it.config.seed))?;
        self.refuse(then.and_then(|it| config.change_since(&it.config)))?;

        let id = then.map_or_else(|| fresh_seed().0, |it| it.id);
        let place = self.out.as_deref().map(std::path::absolute).transpose()?;
        let pool = Pool::start(resources, &format!("{id} {place:?}"), stop)?;
        let (entrants, bots) = self.gather(resources, stop)?;
        self.refuse(then.and_then(|it| manifest::change_of_field(&it.entrants, &entrants)))?;

        let manifest = TournamentManifest { format: manifest::FORMAT, id, config, entrants };
        let results = earlier.unwrap_or_else(|| Results::new(manifest));
        let seat = |(entrant, bot): (&Entrant, Option<Bot>)| match &entrant.withdrawn {
            Some(_) if bot.is_some() => {
                tracing::warn!(
                    "{} could not play when this tournament began, and still ranks last. It can \
                     now, so choose another folder to let it in",
                    entrant.name
                );
                None
            }
            Some(reason) => {
                tracing::warn!("{} could not play, and ranks last:", entrant.name);
                reason.lines().for_each(|line| tracing::warn!("    {}", printable(line)));
                None
            }
            None => bot.map(|bot| bot.named(&entrant.name)),
        };
        let bots = Vec::from_iter(results.manifest.entrants.iter().zip(bots).map(seat));
        anyhow::ensure!(bots.iter().any(Option::is_some), "none of the bots can play");
        let lacks_its_runner = self.system == System::Gauntlet && bots[0].is_none();
        anyhow::ensure!(!lacks_its_runner, "the bot that is to run the gauntlet cannot play");
        pool.explain_homebodies(bots.iter().flatten());
        folder.iter().try_for_each(|folder| folder.begin(&results.manifest))?;
        Ok(OpenTournament { results, spec: self.spec.clone(), bots, folder, pool })
    }

    fn config(&self, earlier_seed: Option<Seed>) -> anyhow::Result<TournamentConfig> {
        let game = botyard_runner::game(&self.spec.game)?;
        let is_sandboxed = self.options.sandboxes_folders();
        Ok(TournamentConfig {
            game: self.spec.game.clone(),
            rules: self.out.as_ref().map_or(Ok(String::new()), |_| rules::fingerprint(game))?,
            system: self.system,
            seats: self.seats,
            games: self.games,
            swiss_rounds: self.swiss_rounds,
            seed: self.seed.or(earlier_seed).unwrap_or_else(fresh_seed),
            settings: self.spec.settings.clone(),
            map: self.spec.map.clone(),
            no_timeout: self.spec.no_timeout,
            sandbox: is_sandboxed.then(|| self.options.limits.clone()),
            run: self.options.run.clone(),
        })
    }

    fn gather(
        &self,
        resources: &Resources,
        stop: &StopToken,
    ) -> anyhow::Result<(Vec<Entrant>, Vec<Option<Bot>>)> {
        let entries =
            field::gather(&self.bots, &self.spec, &self.options, resources.cores(), stop)?;
        let enter = |(spec, entry): (&BotSpec, field::Entry)| {
            let field::Entry { name, content_hash, hash_with_libraries, recognised, bot, .. } =
                entry;
            let withdrawn = bot.as_ref().err().map(|error| format!("{error:#}"));
            let spec = spec.to_string();
            (
                Entrant { name, spec, content_hash, hash_with_libraries, recognised, withdrawn },
                bot.ok(),
            )
        };
        Ok(self.bots.iter().zip(entries).map(enter).unzip())
    }

    fn refuse(&self, change: Option<String>) -> Result<(), InputError> {
        let Some((change, folder)) = change.zip(self.out.as_ref()) else { return Ok(()) };
        let cause = format!(
            "this run cannot go on from the tournament there: {change}; \
             undo that, or choose another folder"
        );
        Err(InputError::new(cause).within(folder.display()))
    }
}

impl OpenTournament {
    /// Plays what is left. After an error too, the book and the folder hold all that was played.
    pub fn play(&mut self, mut progress: impl FnMut()) -> anyhow::Result<()> {
        let mut play_rounds = || {
            while let Some(round) =
                self.results.rounds().pop().filter(|it| !self.results.is_finished(it))
            {
                self.play_round(&round, &mut progress)?;
                let unplayed = round.matches() - self.results.played_in(round.number);
                anyhow::ensure!(unplayed == 0, "{unplayed} of the matches could not be played");
            }
            let players = self.results.manifest.players().len();
            anyhow::ensure!(players > 1, "only {} can play", counted(players, "bot"));
            Ok(())
        };
        let played = play_rounds();
        let saved = match &self.folder {
            Some(folder) => folder.write_standings(&self.results),
            None => Ok(()),
        };
        played?;
        Ok(saved?)
    }

    fn play_round(
        &mut self,
        round: &TournamentRound,
        progress: &mut impl FnMut(),
    ) -> anyhow::Result<()> {
        let (earlier, wants_replay) = (self.results.played().clone(), self.folder.is_some());
        let (seed, in_play) = (self.results.manifest.config.seed, RefCell::new(HashMap::new()));
        let jobs = round.fixtures().filter(|it| !earlier.contains(&it.number)).map(|fixture| {
            let bots = fixture.bots.iter().filter_map(|&bot| self.bots[bot].clone()).collect();
            let spec = MatchSpec { seed: seed.for_map(fixture.map), ..self.spec.with_bots(bots) };
            let id = fixture.number;
            in_play.borrow_mut().insert(id, fixture);
            MatchJob { id, spec, wants_replay }
        });
        self.pool.play_all(jobs, |id, played| {
            let fixture = in_play.borrow_mut().remove(&id);
            if let Some((Fixture { number, map, bots }, played)) = fixture.zip(played) {
                let PlayedMatch { result, replies, replay: bytes } = played;
                let replay = wants_replay.then(|| replay_name(number));
                let line =
                    MatchRecord { number, round: round.number, map, bots, result, replay, replies };
                self.folder.iter_mut().try_for_each(|folder| folder.add(&line, &bytes))?;
                self.results.add(&line).map_err(anyhow::Error::msg)?;
                progress();
            }
            Ok(true)
        })
    }
}
