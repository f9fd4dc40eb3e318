//! Opening a tournament: going on from its folder if there is one, and getting its bots ready.

use std::path::PathBuf;

use botyard_bots::{Bot, BotSpec, PrepareOptions};
use botyard_core::text::printable;
use botyard_core::{InputError, Seed};
use botyard_referee::{MatchSpec, StopToken, fresh_seed};
use botyard_stats::schedule::Draw;

use super::changes::{Change, check_same_config, check_same_entrants};
use super::folder::TournamentFolder;
use super::manifest::FORMAT;
use super::{Entrant, OpenTournament, Results, System, TournamentConfig, TournamentManifest};
use crate::entrants::{PreparedEntrant, prepare_entrants};
use crate::error::with_causes;
use crate::{BatchError, Pool, Resources};

/// A tournament as the user has asked for it.
pub struct Tournament<'a> {
    /// What all matches share. It has no bots.
    pub spec: MatchSpec,
    /// Without a seed, the tournament keeps that of its folder, or else gets a fresh one.
    pub seed: Option<Seed>,
    pub bots: Vec<BotSpec<'a>>,
    pub options: PrepareOptions,
    pub system: System,
    /// Whether the bots are seeded in the order named, and not by lot.
    pub is_seeded: bool,
    pub seats: usize,
    pub maps_a_table: u32,
    pub swiss_rounds: Option<usize>,
    pub out: Option<PathBuf>,
}

impl Tournament<'_> {
    pub fn open(
        &self,
        resources: &Resources,
        stop: &StopToken,
    ) -> Result<OpenTournament, BatchError> {
        let (folder, earlier_results) = match &self.out {
            Some(path) => {
                let (folder, earlier_results) = TournamentFolder::open(path)?;
                (Some(folder), earlier_results)
            }
            None => (None, None),
        };
        let earlier = earlier_results.as_ref().map(|results| &results.manifest);
        let spec = self.spec_after(earlier);
        let config = self.config(earlier, spec.rules_version);
        if let Some(earlier) = earlier {
            check_same_config(&earlier.config, &config).map_err(|change| self.refusal(&change))?;
        }

        let id = earlier.map_or_else(|| fresh_seed().0, |manifest| manifest.id);
        // A copy of the folder has the same id, and must not share the original's jobs.
        let absolute_path = self.out.as_deref().map(std::path::absolute).transpose()?;
        let pool = Pool::start(resources, &format!("{id} {absolute_path:?}"), stop)?;
        let prepared =
            prepare_entrants(&self.bots, &self.spec, &self.options, resources.cores(), stop)?;
        let entrants = Vec::from_iter(self.bots.iter().zip(&prepared).map(describe_entrant));
        if let Some(earlier) = earlier {
            check_same_entrants(&earlier.entrants, &entrants)
                .map_err(|change| self.refusal(&change))?;
        }

        let manifest = TournamentManifest { format: FORMAT, id, config, entrants };
        let results = earlier_results.unwrap_or_else(|| Results::new(manifest));
        let bots = Vec::from_iter(results.manifest.entrants.iter().zip(prepared).map(admit));
        if bots.iter().all(Option::is_none) {
            return Err(BatchError::NoBotCanPlay);
        }
        if self.system == System::Gauntlet && bots[0].is_none() {
            return Err(BatchError::GauntletBotCannotPlay);
        }
        pool.log_local_only_bots(bots.iter().flatten());
        if let Some(folder) = &folder {
            folder.begin(&results.manifest)?;
        }
        Ok(OpenTournament { results, spec, bots, folder, pool })
    }

    /// What all matches share. A tournament goes on under the rules that it began with.
    fn spec_after(&self, earlier: Option<&TournamentManifest>) -> MatchSpec {
        let mut spec = self.spec.clone();
        if let Some(TournamentManifest { config, .. }) = earlier
            && config.game == spec.game.info.name
            && config.rules < spec.rules_version
        {
            spec.rules_version = config.rules;
            let version = config.rules;
            tracing::warn!(
                "this tournament keeps version {version} of the rules, which it began with"
            );
        }
        spec
    }

    fn config(&self, earlier: Option<&TournamentManifest>, rules_version: u32) -> TournamentConfig {
        let game = self.spec.game;
        let is_sandboxed = self.options.sandboxes_folders();
        let earlier_seed = earlier.map(|manifest| manifest.config.seed);
        // That schedule is always seeded, so it goes on with or without the flag.
        let is_rotating = earlier.is_some_and(|manifest| manifest.draw() == Draw::Rotating);
        TournamentConfig {
            game: game.info.name.to_owned(),
            rules: rules_version,
            system: self.system,
            seeded: self.is_seeded && !is_rotating,
            seats: self.seats,
            fewest_seats: usize::max(2, *game.info.players.start()),
            games: self.maps_a_table,
            swiss_rounds: self.swiss_rounds,
            seed: self.seed.or(earlier_seed).unwrap_or_else(fresh_seed),
            settings: self.spec.settings.clone(),
            map: self.spec.map.clone(),
            no_timeout: self.spec.no_timeout,
            sandbox: is_sandboxed.then(|| self.options.limits.clone()),
            run: self.options.run.clone(),
        }
    }

    /// The error for a folder whose tournament is not the one that was asked for.
    fn refusal(&self, change: &Change) -> InputError {
        let cause = format!(
            "this run cannot go on from the tournament there: {change}; \
             undo that, or choose another folder"
        );
        let origin = self.out.as_ref().map(|folder| folder.display().to_string());
        InputError { origin, ..InputError::new(cause) }
    }
}

fn describe_entrant((spec, prepared): (&BotSpec, &PreparedEntrant)) -> Entrant {
    Entrant {
        name: prepared.name.clone(),
        spec: spec.to_string(),
        content_hash: prepared.content_hash.clone(),
        hash_with_libraries: prepared.hash_with_libraries.clone(),
        built_in_version: prepared.built_in_version,
        recognised: prepared.recognised.clone(),
        withdrawn: prepared.bot.as_ref().err().map(|failure| with_causes(failure)),
    }
}

/// Gives the entrant's bot under the manifest's name, or warns that the entrant is withdrawn.
fn admit((entrant, prepared): (&Entrant, PreparedEntrant)) -> Option<Bot> {
    let name = &entrant.name;
    let Some(reason) = &entrant.withdrawn else {
        return prepared.bot.ok().map(|bot| bot.named(name));
    };
    if prepared.bot.is_ok() {
        tracing::warn!(
            "{name} could not play when this tournament began, and still ranks last. It can \
             now, so choose another folder to let it in"
        );
    } else {
        tracing::warn!("{name} could not play, and ranks last:");
        for line in reason.lines() {
            tracing::warn!("    {}", printable(line));
        }
    }
    None
}
