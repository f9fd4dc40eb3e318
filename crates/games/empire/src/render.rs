use botyard_core::Rules;
use botyard_core::{Mark, MarkKind, Render};
use serde_json::{Value, json};

use crate::{Action, Input, Map, World};

impl Render for World {
    const PAINTER: &str = include_str!("painter.js");
    const CHARTS: [&str; 2] = ["Towns", "Units"];

    fn static_scene(map: &Map, start: &Self) -> Value {
        let (graph, settings) = (&map.graph, &start.position().settings);
        let positions: Option<Vec<_>> =
            graph.nodes().map(|node| map.positions.get(&node)).collect();
        json!({
            "names": Vec::from_iter(graph.nodes().map(|node| graph.name(node))),
            "edges": graph.edges(),
            "positions": positions,
            "units": settings.units,
            "upgrades": settings.upgrades,
        })
    }

    fn scene(&self) -> Value {
        let (position, graph) = (self.position(), &self.position().graph);
        let players = position.players.iter().enumerate().map(|(seat, player)| json!({
            "money": player.money,
            "income": f64::from(position.base_income(seat) * position.productivity(seat)) / 100.0,
            "upgrades": player.upgrades,
            "units": Vec::from_iter(player.units.iter().map(|unit| (unit.serial, unit.kind, unit.node))),
            "isOut": self.is_out(seat),
        }));
        let deed = self.deed().map(|deed| json!({
            "seat": deed.seat,
            "action": deed.action,
            "from": deed.from,
            "chance": deed.fight.map(|it| f64::from(it.attack) / f64::from((it.attack + it.defense).max(1))),
            "won": deed.fight.map(|fight| fight.won),
            "captured": deed.taken_from.is_some(),
        }));
        json!({
            "round": self.steps(),
            "turn": self.turn().seat,
            "players": Value::from_iter(players),
            "towns": Vec::from_iter(graph.nodes().map(|node| position.towns[node])),
            "land": Vec::from_iter(graph.nodes().map(|node| position.territory(node))),
            "deed": deed,
        })
    }

    fn screen_time(&self, input: &Input) -> u32 {
        match *input {
            Input::Did(Action::Move(_, to)) => {
                match self.position().graph.has(to).then(|| self.position().holder(to)) {
                    Some(Some(holder)) if holder != self.turn().seat => 750,
                    _ => 170,
                }
            }
            Input::Did(Action::BuyTown(_) | Action::BuyUpgrade(_)) => 400,
            Input::Named | Input::Refused(_) => 20,
            _ => 140,
        }
    }

    fn asks(&self, _: &Input, seat: usize) -> bool {
        self.turn().seat == seat
    }

    fn marks(&self) -> Vec<Mark> {
        let fight =
            self.deed().filter(|deed| deed.fight.is_some()).map(|it| (MarkKind::Fight, it.seat));
        let capture = self
            .deed()
            .filter(|deed| deed.taken_from.is_some())
            .map(|it| (MarkKind::Capture, it.seat));
        let seats = 0..self.position().players.len();
        let out = seats
            .filter(|&seat| self.has_just_gone_out(seat))
            .map(|seat| (MarkKind::Elimination, seat));
        capture.or(fight).into_iter().chain(out).collect()
    }

    fn secondary_metric(&self, seat: usize) -> i64 {
        self.position().players[seat].units.len() as i64
    }

    fn advantage(&self, first: usize, next: usize) -> &'static str {
        let position = self.position();
        if self.is_out(next) {
            "being the last one left"
        } else if position.towns_of(first).count() > position.towns_of(next).count() {
            "holding the most towns"
        } else if position.territory_of(first).count() > position.territory_of(next).count() {
            "holding more territory, with as many towns"
        } else {
            "having more money, with as many towns and as much territory"
        }
    }
}
