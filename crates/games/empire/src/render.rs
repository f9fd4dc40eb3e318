//! What the viewer is told about a match of empire. A node is given by its number.

mod changes;

use botyard_core::{Mark, MarkKind, PainterModule, Render, Rules, SceneChanges};
use schemars::JsonSchema;
use serde::Serialize;

use crate::rules::ExecutedCommand;
use crate::{Action, Fight, Input, Map, Node, UnitType, Upgrade, World};

/// The graph, and what can be bought.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EmpireStaticScene {
    node_names: Vec<String>,
    edges: Vec<(u16, u16)>,
    /// The x and y of each node, if the map places all of them.
    positions: Option<Vec<(f64, f64)>>,
    unit_types: Vec<UnitType>,
    upgrades: Vec<Upgrade>,
}

/// The position after a command.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EmpireScene {
    round: u32,
    /// The seat whose turn it is.
    turn: usize,
    /// The players, in seat order.
    players: Vec<ScenePlayer>,
    /// For each node, the seat that has a town there.
    towns: Vec<Option<usize>>,
    /// For each node, the seat whose territory it is.
    territory: Vec<Option<usize>>,
    /// The command that the latest input carried out.
    command: Option<SceneCommand>,
}

/// What one seat owns.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ScenePlayer {
    money: u32,
    income: f64,
    /// The ids of its upgrades.
    upgrades: Vec<u32>,
    units: Vec<SceneUnit>,
    is_out: bool,
}

/// A unit's serial, the id of its type, and its node. A scene has hundreds, so they are arrays.
#[derive(Serialize, JsonSchema, PartialEq)]
struct SceneUnit(u32, u32, u16);

/// A command that was carried out, and what came of it.
#[derive(Serialize, JsonSchema, PartialEq)]
#[serde(rename_all = "camelCase")]
struct SceneCommand {
    seat: usize,
    action: SceneAction,
    fight: Option<SceneFight>,
    has_taken_town: bool,
}

/// What a command asked for.
#[derive(Serialize, JsonSchema, PartialEq)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum SceneAction {
    Move { serial: u32, from: u16, to: u16 },
    BuyUpgrade { upgrade: u32 },
    BuyTown { node: u16 },
    BuyUnit { unit_type: u32, node: u16 },
}

/// An attack, as the attacker sees it.
#[derive(Serialize, JsonSchema, PartialEq)]
struct SceneFight {
    /// The chance of winning, from 0 to 1.
    chance: f64,
    won: bool,
}

impl ScenePlayer {
    /// `territory` is the scene's, which is costly to work out again.
    fn new(world: &World, seat: usize, territory: &[Option<usize>]) -> Self {
        let position = world.position();
        let base_income = position.base_income_given(seat, |node| territory[usize::from(node)]);
        let player = &position.players[seat];
        let units = player.units.iter().map(|unit| SceneUnit(unit.serial, unit.kind, unit.node.0));
        Self {
            money: player.money,
            income: f64::from(base_income * position.productivity(seat)) / 100.0,
            upgrades: player.upgrades.clone(),
            units: units.collect(),
            is_out: world.is_out(seat),
        }
    }
}

impl SceneCommand {
    fn latest(world: &World) -> Option<Self> {
        let command = world.last_executed()?;
        let action = match command.action {
            Action::Move(serial, to) => {
                SceneAction::Move { serial, from: command.from?.0, to: to.0 }
            }
            Action::BuyUpgrade(upgrade) => SceneAction::BuyUpgrade { upgrade },
            Action::BuyTown(node) => SceneAction::BuyTown { node: node.0 },
            Action::BuyUnit(unit_type, node) => SceneAction::BuyUnit { unit_type, node: node.0 },
            Action::Pass => return None,
        };
        Some(Self {
            seat: command.seat,
            action,
            fight: command.fight.map(SceneFight::new),
            has_taken_town: command.taken_from.is_some(),
        })
    }
}

impl SceneFight {
    fn new(fight: Fight) -> Self {
        let total = (fight.attack + fight.defense).max(1);
        Self { chance: f64::from(fight.attack) / f64::from(total), won: fight.won }
    }
}

fn position_of(map: &Map, node: Node) -> Option<(f64, f64)> {
    let [x, y] = map.positions.get(&node)?;
    Some((x.as_f64()?, y.as_f64()?))
}

/// Whether moving to this node would be an attack by the seat whose turn it is.
fn is_held_by_rival(world: &World, node: Node) -> bool {
    let position = world.position();
    position.graph.has(node) && position.holder(node).is_some_and(|seat| seat != world.turn().seat)
}

impl Render for World {
    type StaticScene = EmpireStaticScene;
    type Scene = EmpireScene;

    const PAINTER: &[PainterModule] = &[
        PainterModule { name: "armies.js", code: include_str!("painter/armies.js") },
        PainterModule { name: "command.js", code: include_str!("painter/command.js") },
        PainterModule { name: "main.js", code: include_str!("painter/main.js") },
        PainterModule { name: "terrain.js", code: include_str!("painter/terrain.js") },
        PainterModule { name: "wire.js", code: include_str!("painter/wire.js") },
    ];
    const SECONDARY_METRIC_TITLE: Option<&str> = Some("Units");

    fn static_scene(map: &Map, start: &Self) -> EmpireStaticScene {
        let graph = &map.graph;
        let settings = &start.position().settings;
        EmpireStaticScene {
            node_names: graph.nodes().map(|node| graph.name(node).to_owned()).collect(),
            edges: graph.edges().iter().map(|[from, to]| (from.0, to.0)).collect(),
            positions: graph.nodes().map(|node| position_of(map, node)).collect(),
            unit_types: settings.units.clone(),
            upgrades: settings.upgrades.clone(),
        }
    }

    fn scene(&self) -> EmpireScene {
        let position = self.position();
        let seats = 0..position.players.len();
        let territory = Vec::from_iter(position.graph.nodes().map(|node| position.territory(node)));
        EmpireScene {
            round: self.steps(),
            turn: self.turn().seat,
            players: seats.map(|seat| ScenePlayer::new(self, seat, &territory)).collect(),
            towns: position.graph.nodes().map(|node| position.towns[node]).collect(),
            territory,
            command: SceneCommand::latest(self),
        }
    }

    fn update_scene(&self, scene: &mut EmpireScene) -> Option<SceneChanges> {
        Some(scene.update(self))
    }

    fn may_have_changed_ranking(&self) -> bool {
        let command = self.last_executed();
        !matches!(command, Some(ExecutedCommand { action: Action::Move(..), taken_from: None, .. }))
    }

    fn screen_time(&self, input: &Input) -> u32 {
        match *input {
            Input::Did(Action::Move(_, to)) if is_held_by_rival(self, to) => 750,
            Input::Did(Action::Move(..)) => 170,
            Input::Did(Action::BuyTown(_) | Action::BuyUpgrade(_)) => 400,
            Input::Named | Input::Refused(_) => 20,
            _ => 140,
        }
    }

    fn marks(&self) -> Vec<Mark> {
        let mut marks = Vec::new();
        if let Some(command) = self.last_executed() {
            if command.taken_from.is_some() {
                marks.push(Mark { kind: MarkKind::Capture, seat: command.seat });
            } else if command.fight.is_some() {
                marks.push(Mark { kind: MarkKind::Fight, seat: command.seat });
            }
        }
        for seat in 0..self.position().players.len() {
            if self.has_just_gone_out(seat) {
                marks.push(Mark { kind: MarkKind::Elimination, seat });
            }
        }
        marks
    }

    fn memory_bytes(&self) -> usize {
        let position = self.position();
        let units = position.players.iter().map(|player| size_of_val(player.units.as_slice()));
        let towns = position.graph.nodes().count() * size_of::<Option<usize>>();
        size_of::<Self>() + towns + units.sum::<usize>()
    }

    fn secondary_metric(&self, seat: usize) -> i64 {
        self.position().players[seat].units.len() as i64
    }

    fn goal(&self) -> &'static str {
        "Take every rival's last town, or have the most towns at the end."
    }

    fn score_title(&self) -> &'static str {
        "Towns"
    }
}
