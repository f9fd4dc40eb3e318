use botyard_core::Rules;
use botyard_core::{Mark, MarkKind, Render};
use serde_json::{Value, json};

use crate::{Colony, Fate, Map, Orders, World};

impl Render for World {
    const PAINTER: &str = include_str!("painter.js");
    const CHARTS: [&str; 2] = ["Food delivered", "Ants"];

    fn static_scene(map: &Map, start: &Self) -> Value {
        let hills = start.colonies().iter().map(|colony| [colony.hill.x, colony.hill.y]);
        json!({"rows": map, "hills": Vec::from_iter(hills)})
    }

    fn scene(&self) -> Value {
        let colony = |colony: &Colony| {
            let ants = colony.ants.iter().map(|ant| [ant.cell.x, ant.cell.y, ant.laden.into()]);
            json!({"ants": Vec::from_iter(ants), "store": colony.store, "isOut": colony.fate != Fate::Playing})
        };
        json!({
            "round": self.steps(),
            "colonies": Value::from_iter(self.colonies().iter().map(colony)),
            "food": Vec::from_iter(self.board().food().map(|(cell, amount)| (cell.x, cell.y, amount))),
            "fallen": Vec::from_iter(self.fallen().iter().map(|it| (it.seat, it.index, it.cell.x, it.cell.y))),
        })
    }

    fn screen_time(&self, _: &Orders) -> u32 {
        130
    }

    fn asks(&self, _: &Orders, seat: usize) -> bool {
        !self.colonies()[seat].ants.is_empty()
    }

    fn marks(&self) -> Vec<Mark> {
        let kind = |seat: usize| match self.colonies()[seat].fate {
            Fate::Playing => MarkKind::Fight,
            Fate::Out | Fate::Removed => MarkKind::Elimination,
        };
        let mut marks = Vec::from_iter(self.fallen().iter().map(|it| (kind(it.seat), it.seat)));
        marks.dedup();
        marks
    }

    fn secondary_metric(&self, seat: usize) -> i64 {
        self.colonies()[seat].ants.len() as i64
    }

    fn advantage(&self, _: usize, next: usize) -> &'static str {
        match self.colonies()[next].fate {
            Fate::Removed => "staying in the game",
            _ => "delivering the most food",
        }
    }
}
