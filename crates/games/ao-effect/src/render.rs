//! What the viewer is told about a round of ao-effect.

use botyard_core::{Mark, MarkKind, PainterModule, Render, SceneChanges};
use schemars::JsonSchema;
use serde::Serialize;

use crate::map::SIZE;
use crate::{Input, Map, World};

/// A round is shown this many times faster than it is played.
const SPEED_UP: u64 = 8;
/// A long stretch in which nothing is sent is on screen for only this many milliseconds.
const MAX_SCREEN_TIME: u64 = 200;

/// The field.
#[derive(Serialize, JsonSchema)]
pub struct AoEffectStaticScene {
    /// The number of cells along each side.
    size: i32,
}

/// The field at one moment.
#[derive(Serialize, JsonSchema)]
pub struct AoEffectScene {
    /// The arena's time, in milliseconds.
    now: u64,
    /// The same time as people read it. It stops when the round ends.
    clock: String,
    /// The fighters, in seat order.
    fighters: Vec<SceneFighter>,
    /// The attacks of the latest input.
    blasts: Vec<SceneBlast>,
}

/// One seat's fighter.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SceneFighter {
    /// The id of its process.
    id: String,
    x: i32,
    y: i32,
    health: i32,
    energy: i32,
    is_out: bool,
    /// What an arena script keeps about this fighter, as JSON.
    script_state: Option<String>,
}

/// An attack, with the cell at its centre.
#[derive(Serialize, JsonSchema, PartialEq)]
struct SceneBlast {
    seat: usize,
    x: i32,
    y: i32,
    energy: i32,
    damage: i32,
}

impl Render for World {
    type StaticScene = AoEffectStaticScene;
    type Scene = AoEffectScene;

    const PAINTER: &[PainterModule] = &[
        PainterModule { name: "effects.js", code: include_str!("painter/effects.js") },
        PainterModule { name: "field.js", code: include_str!("painter/field.js") },
        PainterModule { name: "fighters.js", code: include_str!("painter/fighters.js") },
        PainterModule { name: "main.js", code: include_str!("painter/main.js") },
        PainterModule { name: "request.js", code: include_str!("painter/request.js") },
        PainterModule { name: "tags.js", code: include_str!("painter/tags.js") },
        PainterModule { name: "wire.js", code: include_str!("painter/wire.js") },
    ];
    const SECONDARY_METRIC_TITLE: Option<&str> = Some("Health");
    const IS_REAL_TIME: bool = true;

    fn static_scene(_: &Map, _: &Self) -> AoEffectStaticScene {
        AoEffectStaticScene { size: SIZE }
    }

    fn scene(&self) -> AoEffectScene {
        let round = self.round();
        let fighters = round.fighters.iter().map(|fighter| SceneFighter {
            id: fighter.id.as_str().to_owned(),
            x: fighter.x,
            y: fighter.y,
            health: fighter.health,
            energy: fighter.energy,
            is_out: !fighter.is_standing(),
            script_state: round.scripted.get(fighter.id.as_str()).map(ToString::to_string),
        });
        let blasts = round.blasts.iter().map(|blast| SceneBlast {
            seat: blast.seat,
            x: blast.x,
            y: blast.y,
            energy: blast.energy,
            damage: blast.damage,
        });
        AoEffectScene {
            now: self.now(),
            clock: self.describe_time(round.ended.unwrap_or(self.now())),
            fighters: fighters.collect(),
            blasts: blasts.collect(),
        }
    }

    fn update_scene(&self, scene: &mut AoEffectScene) -> Option<SceneChanges> {
        let AoEffectScene { now, clock, fighters, blasts } = self.scene();
        let mut changes = SceneChanges::default();
        changes.set("now", &mut scene.now, now);
        changes.set("clock", &mut scene.clock, clock);
        changes.set("blasts", &mut scene.blasts, blasts);
        for (seat, (old, new)) in scene.fighters.iter_mut().zip(fighters).enumerate() {
            let SceneFighter { id, x, y, health, energy, is_out, script_state } = new;
            changes.set(format_args!("fighters.{seat}.id"), &mut old.id, id);
            changes.set(format_args!("fighters.{seat}.x"), &mut old.x, x);
            changes.set(format_args!("fighters.{seat}.y"), &mut old.y, y);
            changes.set(format_args!("fighters.{seat}.health"), &mut old.health, health);
            changes.set(format_args!("fighters.{seat}.energy"), &mut old.energy, energy);
            changes.set(format_args!("fighters.{seat}.isOut"), &mut old.is_out, is_out);
            let path = format_args!("fighters.{seat}.scriptState");
            changes.set(path, &mut old.script_state, script_state);
        }
        Some(changes)
    }

    fn screen_time(&self, input: &Input) -> u32 {
        match input {
            Input::TimeSlice(slice) if self.round().is_playing() => {
                let length = slice.until.saturating_sub(self.now());
                (length / SPEED_UP).clamp(1, MAX_SCREEN_TIME) as u32
            }
            Input::TimeSlice(_) => 1,
            Input::Script(_) | Input::Resume(_) => 0,
        }
    }

    fn marks(&self) -> Vec<Mark> {
        let mut marks = Vec::new();
        for blast in &self.round().blasts {
            if blast.has_hit {
                marks.push(Mark { kind: MarkKind::Fight, seat: blast.seat });
            }
        }
        for &seat in &self.round().fallen {
            marks.push(Mark { kind: MarkKind::Elimination, seat });
        }
        marks
    }

    fn memory_bytes(&self) -> usize {
        self.size()
    }

    fn secondary_metric(&self, seat: usize) -> i64 {
        let fighter = &self.round().fighters[seat];
        if fighter.is_standing() { fighter.health.into() } else { 0 }
    }

    fn goal(&self) -> &'static str {
        if self.has_script() {
            "Stay in longest. Among those left at the end, score and kills decide."
        } else {
            "Stay in longest. Among those left at the end, kills decide first."
        }
    }

    fn score_title(&self) -> &'static str {
        if self.has_script() { "Score" } else { "Kills" }
    }
}
