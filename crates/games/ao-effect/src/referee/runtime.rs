//! Where a participant's code runs: as Lua in this program, as Lua in a child, or as a program.

use std::time::Duration;

use botyard_aos::{Child, Id, Message, Outgoing, Vm, VmConfig, VmInput, VmOutput, VmOutputs};
use botyard_core::text::excerpt;
use botyard_core::{Decision, Fault, Script, Seed};
use botyard_referee::{BadReply, Clock, Link, MatchError, Request, Seat};
use serde_json::Value;

use super::time_bank::TimeBank;
use crate::bots;
use crate::rules::ARENA;

/// What runs a participant's code.
pub enum Runtime {
    /// Nothing does yet. It starts on the participant's first turn.
    Unstarted,
    /// A built-in bot's Lua runs in this program.
    Trusted(Vm),
    /// A user's Lua runs in a program of its own, with budgets.
    Child(Box<Child>),
    /// A program is reached through its seat's link. It has no bank before its first answer.
    Program(Option<TimeBank>),
    /// Botyard runs nothing, because the participant is remote or has been removed.
    None,
}

/// The configuration of a bot's Lua, with the globals that its owner would set.
pub fn bot_config(id: Id, Seed(seed): Seed) -> VmConfig {
    let mut config = VmConfig::new(id, seed);
    config.globals.insert("Game".to_owned(), ARENA.to_string());
    config.globals.insert("CRED".to_owned(), ARENA.to_string());
    config
}

impl Runtime {
    /// Starts the runtime that the seat's link calls for. Gives the code that it has to load.
    pub async fn start(
        &mut self,
        id: Id,
        seat: &Seat,
        now: u64,
    ) -> Result<Vec<VmInput>, MatchError> {
        let loading = |script: &Script| vec![VmInput::eval(now, &script.file, &script.code)];
        let mut config = bot_config(id, seat.seed);
        match &seat.link {
            Link::BuiltIn(level) => {
                *self = Self::Trusted(Vm::trusted(&config));
                Ok(loading(&bots::built_in(*level)))
            }
            Link::Script(script) => {
                config.files = script.modules.clone();
                let child = Child::start(&config).await;
                let child =
                    child.map_err(|error| MatchError::machine("cannot start Lua", error))?;
                *self = Self::Child(Box::new(child));
                Ok(loading(script))
            }
            _ => {
                *self = Self::Program(None);
                Ok(Vec::new())
            }
        }
    }

    /// Has the participant's code handle the inputs. An error is never the bot's fault.
    pub async fn handle(
        &mut self,
        seat: &mut Seat,
        inputs: &[VmInput],
    ) -> Result<VmOutputs, MatchError> {
        match self {
            Self::Trusted(vm) => {
                let outputs = inputs.iter().map(|input| vm.handle(input)).collect();
                Ok(VmOutputs { outputs, fault: None })
            }
            Self::Child(child) => Ok(child.handle(inputs).await),
            Self::Program(bank) => ask_about_each(seat, bank, inputs).await,
            Self::Unstarted | Self::None => Ok(VmOutputs::default()),
        }
    }
}

async fn ask_about_each(
    seat: &mut Seat,
    bank: &mut Option<TimeBank>,
    inputs: &[VmInput],
) -> Result<VmOutputs, MatchError> {
    let mut outputs = Vec::new();
    for input in inputs {
        let VmInput::Message(message) = input else { continue };
        match ask(seat, bank, message).await? {
            Ok(output) => outputs.push(output),
            Err(fault) => return Ok(VmOutputs { outputs, fault: Some(fault) }),
        }
    }
    Ok(VmOutputs { outputs, fault: None })
}

/// Sends a program one message. Gives its answer, or the fault for which it has to be removed.
async fn ask(
    seat: &mut Seat,
    bank: &mut Option<TimeBank>,
    message: &Message,
) -> Result<Result<VmOutput, Fault>, MatchError> {
    let request = Request::new(message.to_json());
    let answer = seat.ask(&request, &"its answer to a message", read_answer).await?;
    if let (Ok(_), Some(took)) = (&answer.decision, answer.took)
        && let Err(fault) = pay_for_answer(seat, bank, message, took)
    {
        return Ok(Err(fault));
    }
    Ok(match answer.decision {
        Ok(Decision::Acted(output)) => {
            seat.finish_turn();
            Ok(output)
        }
        Ok(_) => Ok(VmOutput::default()),
        Err(fault) => Err(fault),
    })
}

/// The first answer is free, as it includes starting up.
fn pay_for_answer(
    seat: &mut Seat,
    bank: &mut Option<TimeBank>,
    message: &Message,
    took: Duration,
) -> Result<(), Fault> {
    if let Some(bank) = bank {
        bank.pay(message, took)?;
        seat.precision = bank.precision();
    } else if seat.config().clock == Clock::Running {
        *bank = Some(TimeBank::new(seat.config().limits.timeout));
    }
    Ok(())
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
        Err(error) => VmOutput { error: Some(error.to_string()), ..VmOutput::default() },
    })
}
