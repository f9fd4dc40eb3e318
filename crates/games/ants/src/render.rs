//! What the viewer is told about a match of ants. In every cell, y grows to the north.

use botyard_core::{Mark, MarkKind, PainterModule, Render, Rules, SceneChanges};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Colony, ColonyStatus, Map, Orders, World};

/// The terrain and the hills.
#[derive(Serialize, JsonSchema)]
pub struct AntsStaticScene {
    /// The lines of the map's file, from north to south.
    rows: Vec<String>,
    /// The x and y of each seat's hill.
    hills: Vec<(i32, i32)>,
}

/// The board after a round.
#[derive(Serialize, JsonSchema)]
pub struct AntsScene {
    round: u32,
    /// The colonies, in seat order.
    colonies: Vec<SceneColony>,
    piles: Vec<ScenePile>,
    /// The ants that died in this round, in the order in which they were taken out.
    deaths: Vec<SceneDeath>,
}

/// One seat's colony.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SceneColony {
    ants: Vec<SceneAnt>,
    /// The food in its hill.
    store: u32,
    is_out: bool,
}

/// An ant's x, its y, and 1 if it is laden, else 0. A scene has hundreds, so they are arrays.
#[derive(Serialize, JsonSchema, PartialEq)]
struct SceneAnt(i32, i32, u8);

/// A pile's x, its y, and its amount of food.
#[derive(Serialize, JsonSchema, PartialEq)]
struct ScenePile(i32, i32, u32);

/// Where an ant died.
#[derive(Serialize, JsonSchema, PartialEq)]
struct SceneDeath {
    seat: usize,
    /// The place that the ant had in its colony's list.
    index: usize,
    x: i32,
    y: i32,
}

impl SceneColony {
    fn new(colony: &Colony) -> Self {
        let ants = colony.ants.iter().map(|ant| SceneAnt(ant.cell.x, ant.cell.y, ant.laden.into()));
        Self {
            ants: ants.collect(),
            store: colony.store,
            is_out: colony.status != ColonyStatus::Playing,
        }
    }
}

impl Render for World {
    type StaticScene = AntsStaticScene;
    type Scene = AntsScene;

    const PAINTER: &[PainterModule] = &[
        PainterModule { name: "colony.js", code: include_str!("painter/colony.js") },
        PainterModule { name: "main.js", code: include_str!("painter/main.js") },
        PainterModule { name: "request.js", code: include_str!("painter/request.js") },
        PainterModule { name: "terrain.js", code: include_str!("painter/terrain.js") },
        PainterModule { name: "wire.js", code: include_str!("painter/wire.js") },
    ];
    const SECONDARY_METRIC_TITLE: Option<&str> = Some("Ants");
    const HAS_FOG: bool = true;

    fn static_scene(map: &Map, start: &Self) -> AntsStaticScene {
        let hills = start.colonies().iter().map(|colony| (colony.hill.x, colony.hill.y));
        AntsStaticScene { rows: map.clone().into(), hills: hills.collect() }
    }

    fn scene(&self) -> AntsScene {
        let piles = self.board().food().map(|(cell, amount)| ScenePile(cell.x, cell.y, amount));
        let deaths = self.deaths().iter().map(|ant| SceneDeath {
            seat: ant.seat,
            index: ant.index,
            x: ant.cell.x,
            y: ant.cell.y,
        });
        AntsScene {
            round: self.steps(),
            colonies: self.colonies().iter().map(SceneColony::new).collect(),
            piles: piles.collect(),
            deaths: deaths.collect(),
        }
    }

    fn update_scene(&self, scene: &mut AntsScene) -> Option<SceneChanges> {
        let AntsScene { round, colonies, piles, deaths } = self.scene();
        let mut changes = SceneChanges::default();
        changes.set("round", &mut scene.round, round);
        // Without the dead, each ant is at most a step from where it was.
        for &SceneDeath { seat, index, .. } in &deaths {
            let ants = &mut scene.colonies[seat].ants;
            changes.remove(format_args!("colonies.{seat}.ants"), ants, index);
        }
        for (seat, (old, new)) in scene.colonies.iter_mut().zip(colonies).enumerate() {
            let SceneColony { ants, store, is_out } = new;
            let numbers = |&SceneAnt(x, y, laden): &SceneAnt| [x, y, laden.into()];
            changes.shift(format_args!("colonies.{seat}.ants"), &mut old.ants, ants, numbers);
            changes.set(format_args!("colonies.{seat}.store"), &mut old.store, store);
            changes.set(format_args!("colonies.{seat}.isOut"), &mut old.is_out, is_out);
        }
        changes.set_sorted("piles", &mut scene.piles, piles, |&ScenePile(x, y, _)| (x, y));
        changes.set("deaths", &mut scene.deaths, deaths);
        Some(changes)
    }

    fn screen_time(&self, _: &Orders) -> u32 {
        130
    }

    fn marks(&self) -> Vec<Mark> {
        let mut marks = Vec::new();
        for ant in self.deaths() {
            let kind = match self.colonies()[ant.seat].status {
                ColonyStatus::Playing => MarkKind::Fight,
                ColonyStatus::Out | ColonyStatus::Removed => MarkKind::Elimination,
            };
            marks.push(Mark { kind, seat: ant.seat });
        }
        marks.dedup();
        marks
    }

    fn memory_bytes(&self) -> usize {
        let ants = self.colonies().iter().map(|colony| size_of_val(colony.ants.as_slice()));
        size_of::<Self>() + self.board().size() + ants.sum::<usize>()
    }

    fn secondary_metric(&self, seat: usize) -> i64 {
        self.colonies()[seat].ants.len() as i64
    }

    fn goal(&self) -> &'static str {
        "The hive that carries the most food to its hill wins."
    }

    fn score_title(&self) -> &'static str {
        "Food delivered"
    }
}
