//! What a bot answers, and what to tell its author when that makes no sense.

use botyard_core::text::{excerpt, shorten};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::graph::Node;
use crate::rules::{Action, Phase, Position, Turn, Unit};

/// The answer to round 0.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Name {
    pub name: String,
}

impl Name {
    pub fn parse(reply: &[u8]) -> Result<Self, String> {
        let fields = Fields::parse(reply, r#"{"name":"Ada"}"#)?;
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
    pub fn parse(reply: &[u8]) -> Result<Self, String> {
        let fields = Fields::parse(reply, r#"{"type":"pass"}"#)?;
        let (text, number) = (|key| fields.text(key), |key| fields.number(key));
        Ok(match &*text("type")? {
            "move" => Self::Move { unitid: text("unitid")?, from: text("from")?, to: text("to")? },
            "buy_upgrade" => Self::BuyUpgrade { upgradeid: number("upgradeid")? },
            "buy_town" => Self::BuyTown { nodeid: text("nodeid")? },
            "buy_unit" => Self::BuyUnit { unittype: number("unittype")?, nodeid: text("nodeid")? },
            "pass" => Self::Pass,
            other => {
                let types = "move, buy_upgrade, buy_town, buy_unit and pass";
                return Err(format!(
                    "there is no command `{}`; the types are {types}",
                    quote(other)
                ));
            }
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
    pub fn judge(&self, position: &Position, turn: &Turn) -> Result<Action, String> {
        let node = |name: &str| find_node(position, name);
        let action = match self {
            Self::Move { unitid, from, to } => {
                turn.check_phase(Phase::Moves)?;
                let unit = find_own_unit(position, turn.seat, unitid)?;
                if node(from)? != unit.node {
                    let at = position.graph.name(unit.node);
                    return Err(format!("unit {unitid} is on {at}, not on {from}"));
                }
                Action::Move(unit.serial, node(to)?)
            }
            Self::BuyUpgrade { upgradeid } => Action::BuyUpgrade(*upgradeid),
            Self::BuyTown { nodeid } => Action::BuyTown(node(nodeid)?),
            Self::BuyUnit { unittype, nodeid } => Action::BuyUnit(*unittype, node(nodeid)?),
            Self::Pass => Action::Pass,
        };
        turn.check(position, action).map(|()| action)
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

fn find_node(position: &Position, name: &str) -> Result<Node, String> {
    let unknown = || format!("there is no node `{}`; round 1's `map` has their names", quote(name));
    position.graph.find(name).ok_or_else(unknown)
}

fn find_own_unit<'a>(position: &'a Position, seat: usize, id: &str) -> Result<&'a Unit, String> {
    let serial = id.rsplit('_').next().and_then(|serial| serial.parse().ok());
    let found = position.players.iter().enumerate().find_map(|(owner, player)| {
        player.unit(serial?).filter(|unit| unit.id(owner) == id).map(|unit| (owner, unit))
    });
    match found {
        Some((owner, unit)) if owner == seat => Ok(unit),
        Some((owner, _)) => Err(format!(
            "unit {id} belongs to player {}, and you are player {}",
            owner + 1,
            seat + 1
        )),
        None => {
            Err(format!("there is no unit `{}`; `units` lists those that are alive", quote(id)))
        }
    }
}

/// Little, as the refusal goes into the replay for all to read.
fn quote(text: &str) -> String {
    shorten(&excerpt(text.as_bytes()), 32)
}

struct Fields(Map<String, Value>);

impl Fields {
    fn parse(reply: &[u8], example: &str) -> Result<Self, String> {
        let got = match serde_json::from_slice(reply) {
            Ok(Value::Object(fields)) => return Ok(Self(fields)),
            Ok(Value::Array(_)) => "a list; each reply holds just one".to_owned(),
            Ok(Value::String(_)) => "a string; it may have been encoded twice".to_owned(),
            Ok(other) => quote(&other.to_string()),
            Err(_) if reply.trim_ascii().is_empty() => "an empty reply".to_owned(),
            Err(_) if reply.trim_ascii().starts_with(b"{'") => {
                "single quotes; JSON needs double ones".to_owned()
            }
            Err(error) => format!("no valid JSON: {error}"),
        };
        Err(format!("expected a JSON object such as {example}, got {got}"))
    }

    fn text(&self, key: &str) -> Result<String, String> {
        self.get(key, "a string", |value| value.as_str().map(str::to_owned))
    }

    fn number(&self, key: &str) -> Result<u32, String> {
        self.get(key, "a whole number", |value| value.as_u64()?.try_into().ok())
    }

    fn get<T>(&self, key: &str, kind: &str, read: fn(&Value) -> Option<T>) -> Result<T, String> {
        let value =
            self.0.get(key).ok_or_else(|| format!("`{key}` is missing; it must be {kind}"))?;
        read(value)
            .ok_or_else(|| format!("`{key}` must be {kind}, not {}", quote(&value.to_string())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_that_is_no_command_is_explained() {
        let cases = [
            ("", "got an empty reply"),
            ("{'type': 'pass'}", "got single quotes; JSON needs double ones"),
            (r#"[{"type":"pass"}]"#, "got a list; each reply holds just one"),
            (r#""{\"type\":\"pass\"}""#, "it may have been encoded twice"),
            ("pass", "got no valid JSON: expected value at line 1 column 1"),
            ("{}", "`type` is missing; it must be a string"),
            (r#"{"type":"attack"}"#, "there is no command `attack`; the types are move,"),
            (r#"{"type":"buy_town","node":"A"}"#, "`nodeid` is missing"),
            (r#"{"type":"buy_upgrade","upgradeid":"1"}"#, r#"must be a whole number, not "1""#),
        ];
        for (reply, message) in cases {
            let reason = Command::parse(reply.as_bytes()).unwrap_err();
            assert!(reason.contains(message), "{reason}");
        }
    }

    #[test]
    fn unknown_fields_are_ignored() {
        assert_eq!(Command::parse(b" {\"why\":[1], \"type\":\"pass\"}\r\n"), Ok(Command::Pass));
    }
}
