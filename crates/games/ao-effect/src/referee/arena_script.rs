//! Runs an arena script. What it does goes into the replay, so verifying one runs no Lua.

use std::collections::BTreeSet;

use botyard_aos::{Child, EPOCH, Outgoing, VmConfig, VmInput, VmOutputs};
use botyard_core::text::{printable, without_colours};
use botyard_core::{InputError, Rng, Seed};
use botyard_link::Log;
use botyard_referee::MatchError;
use serde_json::{Map, Value, json};

use crate::Settings;
use crate::rules::{ARENA, Call, Deed, Effects, World};
use crate::settings::millis;

const GLUE: &str = "[arena]";
const MOST_ERRORS_SHOWN: usize = 10;
/// With the members' share, this keeps a round's replay within its limit.
const MOST_BYTES: usize = 64 << 20;

pub struct FieldScript {
    child: Child,
    file: String,
    log: Log,
    errors_shown: BTreeSet<String>,
    /// Of the effects in this round.
    bytes: usize,
}

impl FieldScript {
    pub async fn start(settings: &Settings, seed: Seed) -> Result<Option<Self>, MatchError> {
        let Some(script) = &settings.arena else { return Ok(None) };
        let birth = VmConfig::new(ARENA, Rng::new(seed, "script").below(usize::MAX) as u64);
        let mut child = Child::start(&birth)
            .await
            .map_err(|error| MatchError::machine("cannot start the arena script", error))?;
        let loads = [
            VmInput::eval(0, GLUE, include_str!("script.lua")),
            VmInput::eval(0, &script.file, &script.code),
        ];
        let VmOutputs { each, fault } = child.react(&loads).await;
        let error = each.into_iter().find_map(|reaction| reaction.error);
        if let Some(cause) = fault.map(|fault| fault.to_string()).or(error) {
            return Err(InputError::new(format!("the arena script did not load: {cause}")).into());
        }
        let (file, log) = (script.file.clone(), Log::new("arena"));
        Ok(Some(Self { child, file, log, errors_shown: BTreeSet::new(), bytes: 0 }))
    }

    pub async fn answer(&mut self, world: &World, call: &Call) -> Result<Effects, MatchError> {
        let stimuli = stimuli(world, call);
        let VmOutputs { mut each, fault } = self.child.react(&stimuli).await;
        let failed =
            |cause| MatchError::game(format!("the arena script {} failed: {cause}", self.file));
        if let Some(fault) = fault {
            return Err(failed(fault.to_string()));
        }
        let report = each.pop().unwrap_or_default();
        let (players, eliminations) = read_report(report.sent.first()).ok_or_else(|| {
            failed(format!(
                "Players must be a table that JSON can hold: {}",
                report.error.unwrap_or_default()
            ))
        })?;
        let mut deeds = Vec::new();
        for reaction in each {
            self.log.write(without_colours(&reaction.printed).as_bytes());
            deeds.extend(reaction.sent.into_iter().filter_map(deed));
            reaction.error.into_iter().for_each(|error| self.show(error));
        }
        self.log.take_entries();
        deeds.extend(eliminations.iter().filter_map(|[victim, killer]| {
            Some(Deed::Eliminate(victim.parse().ok()?, killer.parse().ok()))
        }));
        let effects = Effects { players: changes(world, players), deeds };
        self.bytes = if *call == Call::Start { 0 } else { self.bytes }
            + serde_json::to_vec(&effects).expect("effects are JSON").len();
        if self.bytes > MOST_BYTES {
            return Err(MatchError::game(format!(
                "the arena script {} did more than a replay can hold ({} MiB)",
                self.file,
                MOST_BYTES >> 20
            )));
        }
        Ok(effects)
    }

    fn show(&mut self, error: String) {
        if self.errors_shown.len() < MOST_ERRORS_SHOWN && !self.errors_shown.contains(&error) {
            tracing::warn!("error in the arena script: {}", printable(&error));
            self.errors_shown.insert(error);
        }
    }
}

fn stimuli(world: &World, call: &Call) -> Vec<VmInput> {
    let (at, round) = (world.arena_time(), world.round());
    let now = EPOCH + at - at % millis(world.settings().clock_step);
    let first = if *call == Call::Start {
        format!("_Arena.start({now}, [==[{}]==])", round.players_to_json())
    } else {
        let out = round.fighters.iter().filter(|fighter| !fighter.is_standing());
        format!("_Arena.tick({now}{})", String::from_iter(out.map(|it| format!(", '{}'", it.id))))
    };
    let mut stimuli = vec![VmInput::eval(at, GLUE, &first)];
    if let Call::Act(request) = call {
        stimuli.push(VmInput::Message(botyard_aos::Message { at, ..request.clone() }));
    }
    stimuli.push(VmInput::eval(at, GLUE, "_Arena.report()"));
    stimuli
}

type FieldReport = (Map<String, Value>, Vec<[String; 2]>);

fn read_report(report: Option<&Outgoing>) -> Option<FieldReport> {
    let (players, eliminations): (Value, _) =
        serde_json::from_str(report?.content.data.as_ref()?).ok()?;
    // An empty table is a list.
    let players =
        if players == json!([]) { Map::new() } else { serde_json::from_value(players).ok()? };
    Some((players, eliminations))
}

fn deed(Outgoing { target, content }: Outgoing) -> Option<Deed> {
    if content.tag("Action") == Some("_Announce") {
        return Some(Deed::Announce(content.tag("Event")?.to_owned(), content.data?));
    }
    Some(Deed::Send(target.parse().ok()?, content))
}

fn changes(world: &World, mut players: Map<String, Value>) -> Map<String, Value> {
    let before = &world.round().scripted;
    let gone = Vec::from_iter(before.keys().filter(|key| !players.contains_key(*key)));
    players.retain(|key, state| before.get(key) != Some(state));
    players.extend(gone.into_iter().map(|key| (key.clone(), Value::Null)));
    players
}
