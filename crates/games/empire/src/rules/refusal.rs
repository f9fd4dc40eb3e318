//! Why a command was refused. A replay stores this as data, and the sentence is made last.

use std::fmt::{self, Display};

use botyard_core::text::counted;
use serde::{Deserialize, Serialize};

use super::{Phase, Position};

/// Why a reply changed nothing. Text that the bot sent is quoted briefly, to keep a replay small.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    NotAnObject(NotAnObject),
    MissingField {
        key: String,
        wanted: FieldType,
    },
    WrongType {
        key: String,
        wanted: FieldType,
        got: String,
    },
    UnknownCommand(String),
    UnknownNode(String),
    UnknownUnit(String),
    /// Players are numbered from 1, as on the wire.
    ForeignUnit {
        unit: String,
        owner: u32,
        player: u32,
    },
    UnitElsewhere {
        unit: String,
        at: String,
        from: String,
    },
    OutOfPhase {
        wanted: Phase,
        reached: Phase,
    },
    NoEdge {
        from: String,
        to: String,
    },
    HasAttacked(String),
    NoMovesLeft {
        unit: String,
        speed: u32,
    },
    UnknownUpgrade(u32),
    HasUpgrade(u32),
    HasTown(String),
    TownTooClose {
        node: String,
        town: String,
    },
    NoUnitOn(String),
    UnknownUnitType(u32),
    NotOwnLand(String),
    EnemyOn(String),
    UnitLimit {
        units: usize,
        towns: usize,
    },
    NeedsUpgrade {
        item: Purchasable,
        upgrade: u32,
    },
    TooDear {
        item: Purchasable,
        price: u32,
        money: u32,
    },
    /// It stands for any refusal in a redacted replay.
    Private,
    /// The sentence that the bot was told, which is all that a replay of format 1 holds.
    #[serde(untagged)]
    Sentence(String),
}

/// What came in place of a JSON object.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NotAnObject {
    Empty,
    List,
    String,
    /// A number, `true`, `false` or `null`, as JSON.
    Scalar(String),
    SingleQuotes,
    BrokenJson {
        line: usize,
        column: usize,
    },
}

/// The type that a field of a command must have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldType {
    String,
    WholeNumber,
}

/// Something that a player can buy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purchasable {
    Upgrade(u32),
    Town,
    UnitType(u32),
}

impl Refusal {
    /// What the bot is told, in the position in which it gave the command. It says what to change.
    pub fn describe(&self, position: &Position) -> String {
        match self {
            Self::NotAnObject(got) => got.describe(r#"{"type":"pass"}"#),
            Self::MissingField { key, wanted } => {
                format!("`{key}` is missing; it must be {wanted}")
            }
            Self::WrongType { key, wanted, got } => format!("`{key}` must be {wanted}, not {got}"),
            Self::UnknownCommand(name) => unknown_command(name),
            Self::UnknownNode(name) => {
                format!("there is no node `{name}`; round 1's `map` has their names")
            }
            Self::UnknownUnit(id) => {
                format!("there is no unit `{id}`; `units` lists those that are alive")
            }
            Self::ForeignUnit { unit, owner, player } => {
                format!("unit {unit} belongs to player {owner}, and you are player {player}")
            }
            Self::UnitElsewhere { unit, at, from } => {
                format!("unit {unit} is on {at}, not on {from}")
            }
            Self::OutOfPhase { wanted, reached } => out_of_phase(*wanted, *reached),
            Self::NoEdge { from, to } => no_edge(position, from, to),
            Self::HasAttacked(unit) => {
                format!("unit {unit} has attacked, and cannot move again this turn")
            }
            Self::NoMovesLeft { unit, speed } => no_moves_left(unit, *speed),
            Self::UnknownUpgrade(id) => unknown_upgrade(position, *id),
            Self::HasUpgrade(id) => {
                format!("you already have upgrade {id}; each can be bought once")
            }
            Self::HasTown(node) => format!("{node} already has a town"),
            Self::TownTooClose { node, town } => {
                format!(
                    "{node} is next to the town at {town}; towns must be at least two edges apart"
                )
            }
            Self::NoUnitOn(node) => {
                format!("you have no unit on {node}; move one there before buying a town")
            }
            Self::UnknownUnitType(id) => unknown_unit_type(position, *id),
            Self::NotOwnLand(node) => {
                format!("{node} is neither your town nor your territory; buy units on those")
            }
            Self::EnemyOn(node) => {
                format!("an enemy unit is on {node}; buy the unit on another node")
            }
            Self::UnitLimit { units, towns } => unit_limit(position, *units, *towns),
            Self::NeedsUpgrade { item, upgrade } => {
                format!("{item} needs upgrade {upgrade}; buy that first")
            }
            Self::TooDear { item, price, money } => {
                format!("{item} costs {price}, and you have only {money} money")
            }
            Self::Private => "the reason is private".to_owned(),
            Self::Sentence(sentence) => sentence.clone(),
        }
    }
}

impl NotAnObject {
    /// Says what came in place of an object such as `example`.
    pub fn describe(&self, example: &str) -> String {
        let got = match self {
            Self::Empty => "an empty reply",
            Self::List => "a list; each reply holds just one",
            Self::String => "a string; it may have been encoded twice",
            Self::Scalar(json) => json,
            Self::SingleQuotes => "single quotes; JSON needs double ones",
            Self::BrokenJson { line, column } => {
                &format!("no valid JSON: the mistake is at line {line} column {column}")
            }
        };
        format!("expected a JSON object such as {example}, got {got}")
    }
}

impl Display for FieldType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::String => "a string",
            Self::WholeNumber => "a whole number",
        })
    }
}

impl Display for Purchasable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Upgrade(id) => write!(f, "upgrade {id}"),
            Self::Town => f.write_str("a town"),
            Self::UnitType(id) => write!(f, "unit type {id}"),
        }
    }
}

fn unknown_command(name: &str) -> String {
    let types = "move, buy_upgrade, buy_town, buy_unit and pass";
    format!("there is no command `{name}`; the types are {types}")
}

fn out_of_phase(wanted: Phase, reached: Phase) -> String {
    let wanted = ["move", "buy an upgrade", "buy a town", "buy a unit", "pass"][wanted as usize];
    let done = ["moving", "buying an upgrade", "buying a town", "buying a unit", "passing"];
    format!("cannot {wanted} after {} this turn", done[reached as usize])
}

fn no_edge(position: &Position, from: &str, to: &str) -> String {
    let graph = &position.graph;
    let neighbours = graph.find(from).map_or(&[][..], |node| graph.neighbours(node));
    let names = listed(neighbours.iter().map(|&node| graph.name(node)));
    format!("there is no edge from {from} to {to}; {from} leads to {names}")
}

fn no_moves_left(unit: &str, speed: u32) -> String {
    let speed = counted(speed as usize, "edge");
    format!("unit {unit} has no moves left this turn: its speed is {speed} a turn")
}

fn unknown_upgrade(position: &Position, id: u32) -> String {
    let ids = listed(position.settings.upgrades.iter().map(|upgrade| upgrade.upgradeid));
    format!("there is no upgrade {id}; round 0 offered {ids}")
}

fn unknown_unit_type(position: &Position, id: u32) -> String {
    let ids = listed(position.settings.units.iter().map(|unit| unit.unitid));
    format!("there is no unit type {id}; round 0 offered {ids}")
}

fn unit_limit(position: &Position, units: usize, towns: usize) -> String {
    let units = counted(units, "unit");
    let towns = counted(towns, "town");
    let most = position.settings.units_per_town;
    format!(
        "you have {units} and {towns}, and the limit is {most} for each town; \
         get another town first"
    )
}

/// The first few items, so that a sentence stays short.
fn listed(items: impl ExactSizeIterator<Item: Display>) -> String {
    const MOST: usize = 8;
    let more = if items.len() > MOST { ", …" } else { "" };
    let shown = Vec::from_iter(items.take(MOST).map(|item| item.to_string()));
    if shown.is_empty() { "none".to_owned() } else { shown.join(", ") + more }
}
