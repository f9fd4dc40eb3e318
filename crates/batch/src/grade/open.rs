//! Opening a grading: going on from its folder if there is one, and getting its opponents ready.

use std::path::PathBuf;

use botyard_bots::class::Submission;
use botyard_bots::{BotSpec, PrepareOptions, TargetGame};
use botyard_core::{InputError, Seed};
use botyard_link::sandbox;
use botyard_referee::{MatchError, MatchSpec, StopToken, fresh_seed};
use botyard_stats::PassMark;
use serde_json::json;

use super::OpenGrading;
use super::entrants::Entrants;
use super::folder::GradingFolder;
use super::level::Matches;
use super::manifest::{FORMAT, GradingManifest, Terms};
use super::opponents::{prepare_opponents, usual_opponents};
use super::roster::Roster;
use crate::tournament::{Change, check_same_value};
use crate::{BatchError, BotFailure, MachineFaults, Pool, Resources, UnpreparedBot};

const USUAL_PERCENT: f64 = 50.0;
const USUAL_MAPS: u64 = 5;
/// A close result gets up to this many times the first maps.
const USUAL_EXTENSION: u64 = 16;

/// A grading as the user has asked for it. What is `None` or empty stays as its folder has it.
pub struct Grading {
    /// What all matches share. It has no bots.
    pub spec: MatchSpec,
    pub seats: usize,
    pub options: PrepareOptions,
    pub submissions: Vec<Submission>,
    pub out: PathBuf,
    pub seed: Option<Seed>,
    pub against: Vec<String>,
    pub pass_percent: Option<f64>,
    pub first_maps: Option<u64>,
    pub most_maps: Option<u64>,
    /// The roster that counts from now on, which may be the folder's own.
    pub roster: Option<Roster>,
    /// The teacher's own starter kit, as the user has named it.
    pub starter_kit: Option<String>,
}

impl Grading {
    pub fn open(
        mut self,
        resources: &Resources,
        stop: &StopToken,
    ) -> Result<OpenGrading, BatchError> {
        self.options.stop = stop.clone();
        self.check_sandbox()?;
        let (folder, earlier) = GradingFolder::open(&self.out)?;
        let (mut manifest, matches) = match earlier {
            Some((manifest, matches)) => {
                self.go_on_from(&manifest.terms)?;
                (manifest, matches)
            }
            None => (self.first_manifest(), Matches::new(self.seats)),
        };
        manifest.mark = self.mark_after(&manifest)?;
        manifest.has_max_games |= self.most_maps.is_some();
        manifest.roster = self.roster.take();
        manifest.starter_kit = self.code_of_starter_kit()?.or(manifest.starter_kit);
        if !self.against.is_empty() {
            manifest.against.clone_from(&self.against);
        }

        let Self { spec, options, submissions, .. } = self;
        let opponents = prepare_opponents(&manifest.against, &submissions, &spec, &options, stop)?;
        let pool = Pool::start(resources, &fresh_seed().0.to_string(), stop)?;
        pool.log_local_only_bots(opponents.iter().map(|opponent| &opponent.bot));
        folder.write_manifest(&manifest)?;
        let entrants = Entrants::new(spec, options, submissions, resources.cores(), stop);
        Ok(OpenGrading { manifest, matches, opponents, folder, pool, entrants })
    }

    /// Without a sandbox, no student at all could be graded.
    fn check_sandbox(&self) -> Result<(), MachineFaults> {
        // Lua bots have a guarded process in its place.
        let needs_it = self.options.sandboxes_folders() && !self.spec.game.takes_scripts();
        if !needs_it || !self.submissions.iter().any(Submission::has_files) {
            return Ok(());
        }
        sandbox::check_available().map_err(|cause| {
            let cause = MatchError::Machine(cause.into());
            MachineFaults(vec![UnpreparedBot { spec: "the submissions".to_owned(), cause }])
        })
    }

    fn first_manifest(&self) -> GradingManifest {
        GradingManifest {
            format: FORMAT,
            terms: self.terms(self.seed.unwrap_or_else(fresh_seed)),
            mark: PassMark {
                percent: USUAL_PERCENT,
                first_maps: USUAL_MAPS,
                most_maps: USUAL_MAPS * USUAL_EXTENSION,
            },
            has_max_games: false,
            against: usual_opponents(self.spec.game),
            roster: None,
            starter_kit: None,
            entries: Vec::new(),
            set_aside: Vec::new(),
            csv_hashes: Vec::new(),
        }
    }

    fn terms(&self, seed: Seed) -> Terms {
        Terms {
            game: self.spec.game.info.name.to_owned(),
            rules: self.spec.rules_version,
            seats: self.seats,
            seed,
            settings: self.spec.settings.clone(),
            map: self.spec.map.clone(),
            no_timeout: self.spec.no_timeout,
            sandbox: self.options.sandboxes_folders().then(|| self.options.limits.clone()),
            run: self.options.run.clone(),
        }
    }

    /// Late submissions play on the same terms as the others, and so under the same rules.
    fn go_on_from(&mut self, earlier: &Terms) -> Result<(), InputError> {
        if earlier.game == self.spec.game.info.name {
            self.spec.rules_version = self.spec.rules_version.min(earlier.rules);
        }
        let now = self.terms(self.seed.unwrap_or(earlier.seed));
        let refusal = |change: Change| {
            let cause = format!(
                "the grades there were made on other terms: {change}; undo that, or choose \
                 another folder"
            );
            InputError::new(cause).within(self.out.display())
        };
        check_same_value("", &json!(earlier), &json!(now)).map_err(refusal)
    }

    fn mark_after(&self, earlier: &GradingManifest) -> Result<PassMark, InputError> {
        let mut mark = earlier.mark;
        mark.percent = self.pass_percent.unwrap_or(mark.percent);
        mark.first_maps = self.first_maps.unwrap_or(mark.first_maps);
        match self.most_maps {
            Some(most) if self.first_maps.is_some_and(|first| first > most) => {
                return Err(InputError::new("--max-games is less than --games"));
            }
            Some(most) => {
                mark.first_maps = mark.first_maps.min(most);
                mark.most_maps = most;
            }
            None if earlier.has_max_games => mark.most_maps = mark.most_maps.max(mark.first_maps),
            None => mark.most_maps = mark.first_maps * USUAL_EXTENSION,
        }
        Ok(mark)
    }

    fn code_of_starter_kit(&self) -> Result<Option<Vec<String>>, BatchError> {
        let Some(argument) = &self.starter_kit else { return Ok(None) };
        let kit = Submission::of_spec(BotSpec::parse(argument, self.spec.game)?);
        let survey = kit.survey(self.spec.game, &self.options).map_err(|error| {
            let source = BotFailure::Prepare(error).into();
            BatchError::BotCannotPlay { name: "the starter kit".to_owned(), source }
        })?;
        let code = survey.map(|survey| survey.code).filter(|code| !code.is_empty());
        let no_code = || InputError::new("it holds no source code").within(argument);
        Ok(Some(code.ok_or_else(no_code)?))
    }
}
