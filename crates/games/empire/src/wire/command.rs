//! What a bot answers, and why that may be refused.

use botyard_core::text::{excerpt, shorten};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::graph::Node;
use crate::rules::{Action, FieldType, NotAnObject, Phase, Position, Refusal, Turn, Unit};

/// The answer to round 0.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Name {
    pub name: String,
}

impl Name {
    pub fn parse(reply: &[u8]) -> Result<Self, Refusal> {
        let fields = ReplyFields::parse(reply)?;
        fields.text("name").map(|name| Self { name })
    }
}

/// The answer to a request of a turn. The kinds must come in the order listed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Command {
    /// Along one edge; onto enemy units it is an attack.
    Move {
        unitid: String,
        from: String,
        to: String,
    },
    BuyUpgrade {
        upgradeid: u32,
    },
    BuyTown {
        nodeid: String,
    },
    BuyUnit {
        unittype: u32,
        nodeid: String,
    },
    /// Ends the turn.
    Pass,
}

impl Command {
    pub fn parse(reply: &[u8]) -> Result<Self, Refusal> {
        let fields = ReplyFields::parse(reply)?;
        let text = |key| fields.text(key);
        let number = |key| fields.number(key);
        Ok(match &*text("type")? {
            "move" => Self::Move { unitid: text("unitid")?, from: text("from")?, to: text("to")? },
            "buy_upgrade" => Self::BuyUpgrade { upgradeid: number("upgradeid")? },
            "buy_town" => Self::BuyTown { nodeid: text("nodeid")? },
            "buy_unit" => Self::BuyUnit { unittype: number("unittype")?, nodeid: text("nodeid")? },
            "pass" => Self::Pass,
            other => return Err(Refusal::UnknownCommand(quote(other))),
        })
    }

    /// The part of a turn that it belongs to.
    pub fn phase(&self) -> Phase {
        match self {
            Self::Move { .. } => Phase::Moves,
            Self::BuyUpgrade { .. } => Phase::Upgrades,
            Self::BuyTown { .. } => Phase::Towns,
            Self::BuyUnit { .. } => Phase::Units,
            Self::Pass => Phase::Over,
        }
    }

    /// The action that it stands for, if the rules allow that.
    pub fn judge(&self, position: &Position, turn: &Turn) -> Result<Action, Refusal> {
        let node = |name: &str| find_node(position, name);
        let action = match self {
            Self::Move { unitid, from, to } => {
                turn.check_phase(Phase::Moves)?;
                let unit = find_own_unit(position, turn.seat, unitid)?;
                if node(from)? != unit.node {
                    let at = position.graph.name(unit.node).to_owned();
                    let unit = unitid.clone();
                    return Err(Refusal::UnitElsewhere { unit, at, from: from.clone() });
                }
                Action::Move(unit.serial, node(to)?)
            }
            Self::BuyUpgrade { upgradeid } => Action::BuyUpgrade(*upgradeid),
            Self::BuyTown { nodeid } => Action::BuyTown(node(nodeid)?),
            Self::BuyUnit { unittype, nodeid } => Action::BuyUnit(*unittype, node(nodeid)?),
            Self::Pass => Action::Pass,
        };
        turn.check(position, action)?;
        Ok(action)
    }

    /// Spells out a legal action. `id` gives a unit's.
    pub fn of(
        action: Action,
        position: &Position,
        seat: usize,
        id: impl Fn(&Unit) -> String,
    ) -> Self {
        let name = |node| position.graph.name(node).to_owned();
        match action {
            Action::Move(serial, to) => {
                let unit = position.players[seat].unit(serial).expect("the move is legal");
                Self::Move { unitid: id(unit), from: name(unit.node), to: name(to) }
            }
            Action::BuyUpgrade(upgradeid) => Self::BuyUpgrade { upgradeid },
            Action::BuyTown(node) => Self::BuyTown { nodeid: name(node) },
            Action::BuyUnit(unittype, node) => Self::BuyUnit { unittype, nodeid: name(node) },
            Action::Pass => Self::Pass,
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a command is JSON")
    }
}

fn find_node(position: &Position, name: &str) -> Result<Node, Refusal> {
    position.graph.find(name).ok_or_else(|| Refusal::UnknownNode(quote(name)))
}

fn find_own_unit<'a>(position: &'a Position, seat: usize, id: &str) -> Result<&'a Unit, Refusal> {
    let serial = id.rsplit('_').next().and_then(|serial| serial.parse().ok());
    let found = position.players.iter().enumerate().find_map(|(owner, player)| {
        player.unit(serial?).filter(|unit| unit.id(owner) == id).map(|unit| (owner, unit))
    });
    match found {
        Some((owner, unit)) if owner == seat => Ok(unit),
        Some((owner, _)) => Err(Refusal::ForeignUnit {
            unit: id.to_owned(),
            owner: owner as u32 + 1,
            player: seat as u32 + 1,
        }),
        None => Err(Refusal::UnknownUnit(quote(id))),
    }
}

/// Quotes only a little of what a bot sent, as the refusal goes into the replay.
fn quote(text: &str) -> String {
    shorten(&excerpt(text.as_bytes()), 32)
}

/// The fields of a reply that is a JSON object.
struct ReplyFields(Map<String, Value>);

impl ReplyFields {
    fn parse(reply: &[u8]) -> Result<Self, Refusal> {
        let got = match serde_json::from_slice(reply) {
            Ok(Value::Object(fields)) => return Ok(Self(fields)),
            Ok(Value::Array(_)) => NotAnObject::List,
            Ok(Value::String(_)) => NotAnObject::String,
            Ok(other) => NotAnObject::Scalar(quote(&other.to_string())),
            Err(_) if reply.trim_ascii().is_empty() => NotAnObject::Empty,
            Err(_) if reply.trim_ascii().starts_with(b"{'") => NotAnObject::SingleQuotes,
            Err(error) => NotAnObject::BrokenJson { line: error.line(), column: error.column() },
        };
        Err(Refusal::NotAnObject(got))
    }

    fn text(&self, key: &str) -> Result<String, Refusal> {
        self.get(key, FieldType::String, |value| value.as_str().map(str::to_owned))
    }

    fn number(&self, key: &str) -> Result<u32, Refusal> {
        self.get(key, FieldType::WholeNumber, |value| value.as_u64()?.try_into().ok())
    }

    fn get<T>(
        &self,
        key: &str,
        wanted: FieldType,
        read: fn(&Value) -> Option<T>,
    ) -> Result<T, Refusal> {
        let Some(value) = self.0.get(key) else {
            return Err(Refusal::MissingField { key: key.to_owned(), wanted });
        };
        read(value).ok_or_else(|| Refusal::WrongType {
            key: key.to_owned(),
            wanted,
            got: quote(&value.to_string()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unknown_fields_are_ignored() {
        assert_eq!(Command::parse(b" {\"why\":[1], \"type\":\"pass\"}\r\n"), Ok(Command::Pass));
    }
}
