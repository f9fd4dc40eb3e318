//! The rules. Every request to a bot becomes one input, so a replay can rebuild them all.

mod action;
mod digest;
#[cfg(test)]
mod examples;
mod input;
mod play;
mod position;
#[cfg(test)]
mod properties;
mod refusal;
#[cfg(test)]
mod tests;
mod turn;
mod world;

use std::sync::Arc;

pub use action::{Action, Phase};
use botyard_core::{
    Audience, Digester, End, IllegalInput, InputError, Map as _, Ranking, Rng, Rules, Setup,
};
pub use input::Input;
#[cfg(feature = "wire")]
pub(crate) use play::MISSES_TO_LOSE;
pub use position::{Player, Position, TOWN_INCOME, Unit};
pub use refusal::{FieldType, NotAnObject, Purchasable, Refusal};
pub use turn::Turn;
use world::HiddenState;
pub use world::{ExecutedCommand, Fight, World};

use crate::Settings;
use crate::map::Map;
use crate::settings::FIRST_UNIT;

/// The number of units that each player starts with.
const START_UNITS: usize = 2;

impl World {
    /// Refuses an input that no referee would have recorded now.
    fn check(&self, input: &Input) -> Result<(), IllegalInput> {
        let illegal = |cause: &str| Err(IllegalInput(cause.to_owned()));
        if self.end().is_some() {
            return illegal("the match is over");
        }
        match (input, self.position.round) {
            (Input::Removed, _) | (Input::Named, 0) => Ok(()),
            (Input::Named, _) | (_, 0) => illegal("round 0 takes names, and only it does"),
            (Input::Did(action), _) => {
                let checked = self.turn.check(&self.position, *action);
                checked.map_err(|refusal| IllegalInput(refusal.describe(&self.position)))
            }
            (Input::CutOff, _) if self.status.is_none() => illegal("the turn had no reply"),
            (Input::CutOff | Input::Refused(_) | Input::Missed, _) => Ok(()),
        }
    }

    /// A measure of each player that is not out.
    fn measure(&self, of_seat: impl Fn(usize) -> i64) -> impl Iterator<Item = Option<i64>> {
        let seats = 0..self.position.players.len();
        seats.map(move |seat| if self.is_out(seat) { None } else { Some(of_seat(seat)) })
    }
}

impl Rules for World {
    const VERSION: u32 = 1;

    type Settings = Settings;
    type Map = Map;
    type Input = Input;

    fn start(Setup { map, settings, players, seed }: &Setup<Self>) -> Result<Self, InputError> {
        map.check_room(*players)?;
        let mut position = Position {
            graph: map.graph.clone(),
            settings: Arc::new(settings.clone()),
            round: 0,
            players: vec![Player { money: settings.start_money, ..Player::default() }; *players],
            towns: map.graph.per_node(|_| None),
        };
        for (seat, &start) in map.starts[..*players].iter().enumerate() {
            position.towns[start] = Some(seat);
            for _ in 0..START_UNITS {
                position.players[seat].recruit(FIRST_UNIT, start);
            }
        }
        Ok(Self {
            position,
            turn: Turn::of(0),
            hidden: vec![HiddenState::default(); *players],
            failures: 0,
            status: None,
            executed: None,
            requests: 0,
            is_past_last_round: false,
            rng: Rng::new(*seed, "rules"),
        })
    }

    fn apply(&mut self, input: &Input) -> Result<(), IllegalInput> {
        self.check(input)?;
        self.play(input);
        Ok(())
    }

    fn steps(&self) -> u32 {
        self.position.round
    }

    fn end(&self) -> Option<End> {
        self.ending()
    }

    fn ranking(&self) -> Ranking {
        let position = &self.position;
        let towns = |seat| position.towns_of(seat).count() as i64;
        Ranking::new((0..position.players.len()).map(towns))
            .by_survival(self.hidden.iter().map(|hidden| hidden.out_since))
            .by("towns", self.measure(towns))
            .by("territory", self.measure(|seat| position.territory_of(seat).count() as i64))
            .by("money", self.measure(|seat| position.players[seat].money.into()))
    }

    fn digest_settings(settings: &Settings, digester: &mut Digester) {
        digest::settings(settings, digester);
    }

    fn digest_state(&self, digester: &mut Digester) {
        digest::state(self, digester);
    }

    fn redact(&self, input: Input, audience: &Audience) -> Input {
        match input {
            _ if audience.owns(self.turn.seat) => input,
            // A refusal quotes the command, and tells what the bot was planning.
            Input::Refused(_) => Input::Refused(Refusal::Private),
            Input::Named | Input::Missed | Input::CutOff | Input::Removed | Input::Did(_) => input,
        }
    }

    fn replay_format(input: &Input) -> u32 {
        // Format 1 has a sentence in place of a refusal's data.
        if matches!(input, Input::Refused(_)) { 2 } else { 1 }
    }
}
