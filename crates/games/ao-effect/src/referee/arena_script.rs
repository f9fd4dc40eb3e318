//! Runs an arena script. What it does goes into the replay, so verifying one runs no Lua.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use botyard_aos::{Child, Content, EPOCH, Id, Message, VmConfig, VmInput, VmOutput, VmOutputs};
use botyard_core::text::without_colours;
use botyard_core::{ActionRefusal, Rng, Seed, lock};
use botyard_link::Log;
use botyard_referee::MatchError;

use super::round_notes::when;
use super::script_error::{MAX_RECORDED_BYTES, ScriptFailed, ScriptProblem};
use super::script_report::{ScriptReport, effect_of};
use crate::rules::{
    ARENA, ScriptCall, ScriptEffect, ScriptOutput, World, attack_energy, is_roster_action,
    reason_for,
};
use crate::settings::{Settings, millis};

/// The file name under which Botyard's own Lua runs beside the script.
const SUPPORT_FILE: &str = "[arena]";

/// The user's script that replaces the field, running in a child.
pub struct ArenaScript {
    child: Child,
    file: String,
    /// Whether its code names the tag `AttackEnergy`, so that its attacks are of the usual form.
    reads_attack_energy: bool,
    log: Log,
    /// The balances as the script was last told them.
    told_balances: BTreeMap<Id, u64>,
    /// The bytes that its outputs in this round take in the replay.
    recorded_bytes: usize,
}

impl ArenaScript {
    /// Starts and loads the settings' arena script, if they have one.
    pub async fn start(settings: &Settings, seed: Seed) -> Result<Option<Self>, MatchError> {
        let Some(script) = &settings.arena else { return Ok(None) };
        let script_seed = Rng::new(seed, "script").below(usize::MAX) as u64;
        let child = Child::start(&VmConfig::new(ARENA, script_seed)).await;
        let child =
            child.map_err(|error| MatchError::machine("cannot start the arena script", error))?;
        let mut started = Self {
            child,
            file: script.file.clone(),
            reads_attack_energy: script.code.contains("AttackEnergy"),
            log: Log::new("arena"),
            told_balances: BTreeMap::new(),
            recorded_bytes: 0,
        };
        started.load(&script.code).await.map_err(ScriptProblem::while_loading)?;
        Ok(Some(started))
    }

    async fn load(&mut self, code: &str) -> Result<(), ScriptProblem> {
        let inputs = [
            VmInput::eval(0, SUPPORT_FILE, include_str!("arena_script.lua")),
            VmInput::eval(0, &self.file, code),
            VmInput::eval(0, SUPPORT_FILE, "_Arena.report_loading()"),
        ];
        let mut outputs = self.run(&inputs).await?;
        if let Some(error) = outputs.iter_mut().find_map(|output| output.error.take()) {
            return Err(ScriptProblem::Threw(error));
        }
        let report = ScriptReport::read(outputs.pop().unwrap_or_default())?;
        warn_of_mistakes(&self.file, &report);
        Ok(())
    }

    /// Hands the script these inputs, and echoes what it prints.
    async fn run(&mut self, inputs: &[VmInput]) -> Result<Vec<VmOutput>, ScriptProblem> {
        let VmOutputs { outputs, fault } = self.child.handle(inputs).await;
        for output in &outputs {
            self.log.write(without_colours(&output.printed).as_bytes());
        }
        // No replay keeps the log.
        self.log.take_entries();
        match fault {
            Some(fault) => Err(ScriptProblem::Ended(fault)),
            None => Ok(outputs),
        }
    }

    /// Runs the script for a call that the world awaits, and gives all that it did.
    pub async fn answer(
        &mut self,
        world: &World,
        call: &ScriptCall,
    ) -> Result<ScriptOutput, ScriptFailed> {
        if *call == ScriptCall::Start {
            self.told_balances.clear();
            self.recorded_bytes = 0;
        }
        self.try_to_answer(world, call).await.map_err(|problem| {
            let time = when(world, world.arena_time());
            let when = match call {
                ScriptCall::Start => "as the round began".to_owned(),
                ScriptCall::Tick(request) | ScriptCall::Act(request) => {
                    format!("{time}, on {}", request.content.describe())
                }
            };
            ScriptFailed { file: self.file.clone(), when, problem }
        })
    }

    async fn try_to_answer(
        &mut self,
        world: &World,
        call: &ScriptCall,
    ) -> Result<ScriptOutput, ScriptProblem> {
        let inputs = self.inputs_for(world, call);
        let mut outputs = self.run(&inputs).await?;
        let last_output = outputs.pop().unwrap_or_default();
        let mut effects = Vec::new();
        for (input, output) in inputs.iter().zip(outputs) {
            effects.extend(output.sent.into_iter().filter_map(effect_of));
            if let Some(error) = output.error {
                effects.push(self.refusal_of(input).ok_or(ScriptProblem::Threw(error))?);
            }
        }
        let report = ScriptReport::read(last_output)?;
        warn_of_mistakes(&self.file, &report);
        for (id, balance) in report.balances()? {
            effects.push(ScriptEffect::Balance(id, balance));
            // The script is told it again, in the token's own spelling.
            self.told_balances.remove(&id);
        }
        if let ScriptCall::Act(request) = call
            && report.damage > 0
        {
            effects.push(ScriptEffect::Damage(request.from, report.damage));
        }
        effects.extend(report.last_scores());
        effects.extend(report.eliminations());
        let output = ScriptOutput { players: report.changed_players(world)?, effects };

        self.recorded_bytes += serde_json::to_vec(&output).expect("an output is JSON").len();
        if self.recorded_bytes > MAX_RECORDED_BYTES {
            return Err(ScriptProblem::TooMuchOutput);
        }
        Ok(output)
    }

    /// The answer to an input on which the script has thrown, if its sender is to blame. The
    /// tutorial's script throws on an attack without energy, by which any bot could void a match.
    fn refusal_of(&self, input: &VmInput) -> Option<ScriptEffect> {
        let VmInput::Message(Message { from, content, .. }) = input else { return None };
        let is_attack = content.tag("Action") == Some("PlayerAttack");
        if !is_attack || !self.reads_attack_energy || attack_energy(content).is_some() {
            return None;
        }
        let reason = reason_for(&ActionRefusal::UnreadableEnergy);
        Some(ScriptEffect::Send(*from, Content::action("Attack-Failed").with("Reason", reason)))
    }

    /// The inputs that make up a call. The last one asks for the report.
    fn inputs_for(&mut self, world: &World, call: &ScriptCall) -> Vec<VmInput> {
        let at = world.arena_time();
        let round = world.round();
        let now = EPOCH + at - at % millis(world.settings().clock_step);
        let balances = self.untold_balances(world);
        let out = round.fighters.iter().filter(|fighter| !fighter.is_standing());
        let out = String::from_iter(out.map(|fighter| format!("'{}',", fighter.id)));
        let code = match call {
            ScriptCall::Start => {
                format!("_Arena.start({now}, {{{balances}}}, [==[{}]==])", round.players_to_json())
            }
            ScriptCall::Tick(_) => format!("_Arena.tick({now}, {{{balances}}}, {{{out}}})"),
            ScriptCall::Act(request) => {
                format!("_Arena.tick({now}, {{{balances}}}, {{{out}}}, '{}')", request.from)
            }
        };
        let mut inputs = vec![VmInput::eval(at, SUPPORT_FILE, &code)];
        if let ScriptCall::Act(request) = call {
            inputs.push(VmInput::Message(Message { at, ..request.clone() }));
        }
        inputs.push(VmInput::eval(at, SUPPORT_FILE, "_Arena.report()"));
        inputs
    }

    /// The balances that have changed since the last call, as the fields of a Lua table.
    fn untold_balances(&mut self, world: &World) -> String {
        let mut fields = String::new();
        for account in &world.roster().accounts {
            if self.told_balances.insert(account.id, account.balance) != Some(account.balance) {
                fields += &format!("['{}']='{}',", account.id, account.balance);
            }
        }
        fields
    }
}

fn warn_of_mistakes(file: &str, report: &ScriptReport) {
    for warning in &report.warnings {
        warn_once(format!("in {file}, {warning}"));
    }
    let handlers = report.handlers.iter().map(String::as_str);
    let unused = Vec::from_iter(handlers.filter(|name| is_roster_action(name)));
    if !unused.is_empty() {
        let actions = unused.join(", ");
        warn_once(format!("the lobby answers {actions} itself, so {file} never gets those"));
    }
}

/// Warns once for the whole program, as a tournament loads the same script for every match.
fn warn_once(warning: String) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if lock(&GIVEN).insert(warning.clone()) {
        tracing::warn!("{warning}");
    }
}
