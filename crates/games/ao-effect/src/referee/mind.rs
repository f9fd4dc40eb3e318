//! The ways in which a member of the arena thinks: Lua here, Lua in a child, or a program.

use botyard_aos::{Child, Id, Outgoing, Vm, VmConfig, VmInput, VmOutput, VmOutputs};
use botyard_core::text::excerpt;
use botyard_core::{Fault, Seed, Status, Symptom};
use botyard_link::{Clock, Lines, Locality, NoReply};
use botyard_referee::{Link, Script, Seat};
use serde_json::Value;

use crate::rules::ARENA;
use crate::{AoEffect, Settings};

const MISSES_TO_REMOVE: u32 = 3;

pub enum Mind {
    Unstarted,
    Trusted(Vm),
    Child(Box<Child>),
    /// It is reached through its seat's link.
    Program {
        has_answered: bool,
        misses: u32,
    },
    Gone,
}

/// With the globals that a bot's owner would set.
pub fn birth(id: Id, Seed(seed): Seed) -> VmConfig {
    let globals = ["Game", "CRED"].map(|name| (name.to_owned(), ARENA.to_string()));
    VmConfig { globals: globals.into(), ..VmConfig::new(id, seed) }
}

impl Mind {
    /// Gives what a Lua bot has to load.
    pub async fn start(
        &mut self,
        id: Id,
        seat: &Seat<AoEffect>,
        now: u64,
    ) -> std::io::Result<Option<VmInput>> {
        let load = |script: &Script| Some(VmInput::eval(now, &script.file, &script.code));
        let (mind, load) = match &seat.link {
            Link::BuiltIn(script) => {
                (Self::Trusted(Vm::trusted(&birth(id, seat.seed))), load(script))
            }
            Link::Script(script) => {
                let birth = VmConfig { files: script.modules.clone(), ..birth(id, seat.seed) };
                (Self::Child(Box::new(Child::start(&birth).await?)), load(script))
            }
            _ => (Self::Program { has_answered: false, misses: 0 }, None),
        };
        *self = mind;
        Ok(load)
    }

    pub async fn react(
        &mut self,
        seat: &mut Seat<AoEffect>,
        stimuli: &[VmInput],
        settings: &Settings,
        clock: Clock,
    ) -> VmOutputs {
        let mut reactions = VmOutputs { each: Vec::new(), fault: None };
        match self {
            Self::Trusted(vm) => reactions.each.extend(stimuli.iter().map(|it| vm.react(it))),
            Self::Child(child) => return child.react(stimuli).await,
            Self::Program { has_answered, misses } => {
                for stimulus in stimuli {
                    let VmInput::Message(message) = stimulus else { continue };
                    let is_first = !std::mem::replace(has_answered, true);
                    match ask(seat, &message.to_json(), is_first, misses, settings, clock).await {
                        Ok(reaction) => reactions.each.push(reaction),
                        Err(fault) => return VmOutputs { fault: Some(fault), ..reactions },
                    }
                }
            }
            Self::Unstarted | Self::Gone => {}
        }
        reactions
    }
}

async fn ask(
    seat: &mut Seat<AoEffect>,
    message: &str,
    is_first: bool,
    misses: &mut u32,
    settings: &Settings,
    clock: Clock,
) -> Result<VmOutput, Fault> {
    // Only its first answer shows that it has started, and no core is kept for that long.
    let (limit, place) = match is_first {
        true => (settings.startup.max(settings.timeout).0, Locality::Elsewhere),
        false => (settings.timeout.0, Locality::Local),
    };
    let lines: &mut Lines = match &mut seat.link {
        Link::Stdio(lines) => lines,
        Link::Broken(fault) => return Err(fault.clone()),
        _ => unreachable!("a program talks on stdio"),
    };
    let failure = match clock.time(limit, place, lines.exchange(message.as_bytes())).await.outcome {
        Ok(line) => {
            *misses = 0;
            return parse_answer(&line).map_err(|problem| {
                seat.note_error(problem.clone(), Some(&line), Symptom::Malformed);
                Fault::new(Status::Invalid, problem)
            });
        }
        Err(failure) => failure,
    };
    seat.note_failure(format!("its answer to a message: {failure}"), &failure, failure.symptom());
    if failure.may_be_a_crash()
        && let Some(crash) = seat.crash().await
    {
        return Err(crash);
    }
    *misses += 1;
    match failure {
        NoReply::Late(_) if is_first => {
            Err(Fault::new(Status::Timeout, format!("it did not start: {failure}")))
        }
        NoReply::Late(_) if *misses == MISSES_TO_REMOVE => Err(Fault::new(
            Status::Timeout,
            format!("missed {MISSES_TO_REMOVE} messages in a row: {failure}"),
        )),
        NoReply::Late(_) => Ok(VmOutput::default()),
        _ => Err(Fault::new(Status::Invalid, failure)),
    }
}

/// A line that is no list breaks the protocol. A bad message in it is an error, as in Lua.
fn parse_answer(line: &[u8]) -> Result<VmOutput, String> {
    let messages: Vec<Value> = serde_json::from_slice(line)
        .map_err(|_| format!("expected a JSON list of messages to send, got: {}", excerpt(line)))?;
    Ok(match messages.iter().map(Outgoing::from_json).collect() {
        Ok(sent) => VmOutput { sent, ..VmOutput::default() },
        Err(problem) => VmOutput { error: Some(problem), ..VmOutput::default() },
    })
}
