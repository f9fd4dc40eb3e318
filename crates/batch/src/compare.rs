//! Is the newer bot stronger? Pairs of matches go into a sequential test until it knows.

use std::collections::BTreeMap;

use botyard_bots::{BotSpec, PrepareOptions};
use botyard_core::{MatchResult, Seed};
use botyard_runner::{Bot, Interrupted, MatchSpec, StopToken, fresh_seed};
use botyard_stats::half_points;
use botyard_stats::pairing::rotated;
use botyard_stats::sprt::{Bounds, Pairs, Verdict};
use serde::Serialize;

use crate::{MatchJob, Pool, Resources, field};

const WORST_MAPS: usize = 5;

pub struct Comparison<'a> {
    /// Without bots. The pairs' seeds follow from its seed.
    pub spec: MatchSpec,
    /// The newer one, the older one, and any others that both play instead of each other.
    pub bots: Vec<BotSpec<'a>>,
    pub options: PrepareOptions,
    pub bounds: Bounds,
    pub max_pairs: u64,
}

pub struct Findings {
    pub pairs: Pairs,
    pub verdict: Verdict,
    /// The worst first.
    pub worst: Vec<WorstMap>,
    /// How often the newer and the older bot were removed from a match.
    pub faults: [u64; 2],
    pub was_interrupted: bool,
}

/// How the newer bot did on one map.
#[derive(Debug, Clone, Serialize)]
pub struct WorstMap {
    /// Its points minus the older bot's.
    pub points: f64,
    /// Its score minus the older bot's.
    pub score: i64,
    pub seed: Seed,
    /// Its worse match: each seat's place in [`Comparison::bots`].
    #[serde(skip)]
    pub seats: Vec<usize>,
}

impl Comparison<'_> {
    /// `progress` is called after each pair.
    pub fn run(
        &self,
        resources: &Resources,
        stop: &StopToken,
        mut progress: impl FnMut(&Findings),
    ) -> anyhow::Result<Findings> {
        let mut pool = Pool::start(resources, &fresh_seed().0.to_string(), stop)?;
        let bots = self.gather(resources, stop)?;
        pool.explain_homebodies(&bots);
        let mut findings = Findings {
            pairs: if self.is_direct() { Pairs::head_to_head() } else { Pairs::against_others() },
            verdict: Verdict::Undecided,
            worst: Vec::new(),
            faults: [0; 2],
            was_interrupted: false,
        };
        let size = self.matches_in_a_pair();
        let jobs = (0..self.max_pairs.saturating_mul(size)).map(|id| {
            let seated = self.seats(id).into_iter().map(|bot| bots[bot].clone()).collect();
            let seed = self.spec.seed.for_map(id / size);
            MatchJob {
                id,
                spec: MatchSpec { seed, ..self.spec.with_bots(seated) },
                wants_replay: false,
            }
        });
        // Pairs count in their own order. Quick matches come back first, and would bias the stop.
        let (mut early, mut next) = (BTreeMap::new(), 0);
        let played = pool.play_all(jobs, |id, played| {
            early.insert(id, played.map(|played| played.result));
            while early.range(..next + size).count() as u64 == size {
                let pair = Vec::from_iter((next..next + size).filter_map(|id| early.remove(&id)?));
                if pair.len() as u64 == size {
                    self.weigh(next, &pair, &mut findings);
                    progress(&findings);
                }
                next += size;
                if findings.verdict != Verdict::Undecided {
                    return Ok(false);
                }
            }
            Ok(true)
        });
        match played {
            Err(error) if error.is::<Interrupted>() => findings.was_interrupted = true,
            outcome => outcome?,
        }
        Ok(findings)
    }

    fn gather(&self, resources: &Resources, stop: &StopToken) -> anyhow::Result<Vec<Bot>> {
        let entries =
            field::gather(&self.bots, &self.spec, &self.options, resources.cores(), stop)?;
        let ready = |field::Entry { name, bot, .. }| {
            let bot = bot.map_err(|error| error.context(format!("{name} cannot play")))?;
            if !bot.is_portable() && bot.url().is_none() {
                tracing::info!("{name} is a command and cannot be copied; leave its files alone");
            }
            Ok(bot.named(&name))
        };
        entries.into_iter().map(ready).collect()
    }

    fn is_direct(&self) -> bool {
        self.bots.len() == 2
    }

    fn matches_in_a_pair(&self) -> u64 {
        if self.is_direct() { 2 } else { 4 }
    }

    fn seats(&self, id: u64) -> Vec<usize> {
        let id = id as usize;
        let table = if self.is_direct() {
            [0, 1]
        } else {
            [id / 2 % 2, 2 + id / 4 % (self.bots.len() - 2)]
        };
        rotated(&table, id % 2)
    }

    fn weigh(&self, first_id: u64, pair: &[MatchResult], findings: &mut Findings) {
        let (mut halves, mut scores, mut own_matches) = ([0; 2], [0; 2], Vec::new());
        for (id, result) in (first_id..).zip(pair) {
            let seats = self.seats(id);
            for (seat, &bot) in seats.iter().enumerate().filter(|(_, bot)| **bot < 2) {
                let (own, other) = (&result.players[seat], &result.players[1 - seat]);
                let won = half_points(own.rank, other.rank);
                halves[bot] += won;
                scores[bot] += own.score as i64;
                findings.faults[bot] += u64::from(own.status.is_fault());
                if bot == 0 {
                    own_matches.push((won, own.score as i64 - other.score as i64, seats.clone()));
                }
            }
        }
        findings.pairs.add(if self.is_direct() { halves[0] } else { 4 + halves[0] - halves[1] });
        findings.verdict = findings.pairs.verdict(self.bounds);

        let points = (f64::from(halves[0]) - f64::from(halves[1])) / 2.0;
        let (.., seats) = own_matches.into_iter().min().expect("the newer bot has played");
        let worst = &mut findings.worst;
        worst.push(WorstMap { points, score: scores[0] - scores[1], seed: pair[0].seed, seats });
        worst.sort_by(|a, b| a.points.total_cmp(&b.points).then(a.score.cmp(&b.score)));
        worst.truncate(WORST_MAPS);
    }
}
