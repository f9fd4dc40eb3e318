use botyard_core::{Mark, MarkKind, Render};
use serde_json::{Value, json};

use crate::{Input, Map, World};

/// A round is shown this many times faster than it is played.
const HASTE: u64 = 8;

impl Render for World {
    const PAINTER: &str = include_str!("painter.js");
    const CHARTS: [&str; 2] = ["Kills", "Health"];

    fn static_scene(_: &Map, _: &Self) -> Value {
        json!({"size": crate::map::SIZE})
    }

    fn scene(&self) -> Value {
        let round = self.round();
        let fighters = round.fighters.iter().map(|it| {
            json!({
                "id": it.id, "x": it.x, "y": it.y, "health": it.health, "energy": it.energy,
                "isOut": !it.is_standing(),
                "scripted": round.scripted.get(it.id.as_str()),
            })
        });
        let blasts = round.blasts.iter().map(|it| json!({"seat": it.seat, "x": it.x, "y": it.y, "energy": it.energy, "damage": it.damage}));
        json!({
            "now": self.now(),
            "clock": self.time_of_day(round.ended.unwrap_or(self.now())),
            "fighters": Value::from_iter(fighters),
            "blasts": Value::from_iter(blasts),
        })
    }

    fn screen_time(&self, input: &Input) -> u32 {
        match input {
            // A stretch in which nothing at all is sent is passed over.
            Input::Beat(beat) if self.round().is_playing() => {
                (beat.until.saturating_sub(self.now()) / HASTE).clamp(1, 200) as u32
            }
            Input::Beat(_) => 1,
            Input::Script(_) | Input::Resume(_) => 0,
        }
    }

    fn asks(&self, input: &Input, seat: usize) -> bool {
        let id = self.round().fighters[seat].id;
        matches!(input, Input::Beat(beat) if self.due(beat.until).any(|message| message.to == id))
    }

    fn marks(&self) -> Vec<Mark> {
        let round = self.round();
        let hits =
            round.blasts.iter().filter(|blast| blast.has_hit).map(|it| (MarkKind::Fight, it.seat));
        hits.chain(round.fallen.iter().map(|&seat| (MarkKind::Elimination, seat))).collect()
    }

    fn secondary_metric(&self, seat: usize) -> i64 {
        let fighter = &self.round().fighters[seat];
        if fighter.is_standing() { fighter.health.into() } else { 0 }
    }

    fn advantage(&self, first: usize, next: usize) -> &'static str {
        let [first, next] = [first, next].map(|seat| &self.round().fighters[seat]);
        match () {
            () if !next.is_standing() => "being the last one standing",
            () if first.kills > next.kills => "making the most kills",
            () => "having the most health left, with as many kills",
        }
    }
}
