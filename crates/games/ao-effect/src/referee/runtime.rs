//! The ways in which a member of the arena thinks: Lua here, Lua in a child, or a program.

use botyard_aos::{Child, Id, Outgoing, Vm, VmConfig, VmInput, VmOutput, VmOutputs};
use botyard_core::text::excerpt;
use botyard_core::{Decision, Fault, Script, Seed};
use botyard_referee::{Answer, BadReply, Link, MatchError, Request, Seat};
use serde_json::Value;

use crate::bots;
use crate::rules::ARENA;

pub enum Mind {
    Unstarted,
    Trusted(Vm),
    Child(Box<Child>),
    /// It is reached through its seat's link.
    Program,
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
        seat: &Seat,
        now: u64,
    ) -> Result<Option<VmInput>, MatchError> {
        let load = |script: &Script| Some(VmInput::eval(now, &script.file, &script.code));
        let (mind, load) = match &seat.link {
            Link::BuiltIn(level) => {
                (Self::Trusted(Vm::trusted(&birth(id, seat.seed))), load(&bots::built_in(*level)))
            }
            Link::Script(script) => {
                let birth = VmConfig { files: script.modules.clone(), ..birth(id, seat.seed) };
                let started = Child::start(&birth).await;
                let child =
                    started.map_err(|error| MatchError::machine("cannot start Lua", error))?;
                (Self::Child(Box::new(child)), load(script))
            }
            _ => (Self::Program, None),
        };
        *self = mind;
        Ok(load)
    }

    pub async fn react(
        &mut self,
        seat: &mut Seat,
        stimuli: &[VmInput],
    ) -> Result<VmOutputs, MatchError> {
        let mut reactions = VmOutputs { each: Vec::new(), fault: None };
        match self {
            Self::Trusted(vm) => reactions.each.extend(stimuli.iter().map(|it| vm.react(it))),
            Self::Child(child) => return Ok(child.react(stimuli).await),
            Self::Program => {
                for stimulus in stimuli {
                    let VmInput::Message(message) = stimulus else { continue };
                    match ask(seat, message.to_json()).await? {
                        Ok(reaction) => reactions.each.push(reaction),
                        Err(fault) => return Ok(VmOutputs { fault: Some(fault), ..reactions }),
                    }
                }
            }
            Self::Unstarted | Self::Gone => {}
        }
        Ok(reactions)
    }
}

/// Sends a program one message. Gives its answer, or the fault for which it has to be removed.
async fn ask(seat: &mut Seat, message: String) -> Result<Result<VmOutput, Fault>, MatchError> {
    let request = Request::new(message);
    let Answer { decision, .. } =
        seat.ask(&request, &"its answer to a message", read_answer).await?;
    Ok(decision.map(|decision| match decision {
        Decision::Acted(output) => {
            seat.finish_turn();
            output
        }
        _ => VmOutput::default(),
    }))
}

/// A line that is no list breaks the protocol. A bad message in it is an error, as in Lua.
fn read_answer(line: &[u8]) -> Result<VmOutput, BadReply> {
    let Ok(messages) = serde_json::from_slice::<Vec<Value>>(line) else {
        let got = excerpt(line);
        let problem = format!("expected a JSON list of messages to send, got: {got}");
        return Err(BadReply::malformed(problem));
    };
    Ok(match messages.iter().map(Outgoing::from_json).collect() {
        Ok(sent) => VmOutput { sent, ..VmOutput::default() },
        Err(problem) => VmOutput { error: Some(problem), ..VmOutput::default() },
    })
}
