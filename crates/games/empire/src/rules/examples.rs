//! Small worlds for the tests. Commands are written as words: `move 1_1_1 A B`, `unit 2 B`.

use botyard_core::{Rules, Seed, Setup};

use crate::wire::Command;
use crate::{Input, Node, Settings, World};

/// A-B-C-D-E-F-G, with a branch C-X. The players start on A, G and X.
const ROAD: &str = r#"{"starts": ["A", "G", "X"], "edges":
    [["A","B"], ["B","C"], ["C","D"], ["D","E"], ["E","F"], ["F","G"], ["C","X"]]}"#;

pub(super) fn unnamed(players: usize, seed: u64, settings: Settings) -> World {
    World::start(&Setup { map: ROAD.parse().unwrap(), settings, players, seed: Seed(seed) })
        .unwrap()
}

pub(super) fn start_with(players: usize, seed: u64, settings: Settings) -> World {
    let mut world = unnamed(players, seed, settings);
    for _ in 0..players {
        world.apply(&Input::Named).unwrap();
    }
    world
}

pub(super) fn start(players: usize) -> World {
    start_with(players, 0, Settings::default())
}

pub(super) fn rich(players: usize) -> World {
    start_with(players, 0, Settings { start_money: 100, ..Settings::default() })
}

impl World {
    pub(super) fn node(&self, name: &str) -> Node {
        self.position.graph.find(name).unwrap()
    }

    pub(super) fn town(mut self, seat: usize, at: &str) -> Self {
        let node = self.node(at);
        self.position.towns[node] = Some(seat);
        self
    }

    pub(super) fn unit(mut self, seat: usize, kind: u32, at: &str) -> Self {
        let node = self.node(at);
        self.position.players[seat].recruit(kind, node);
        self
    }

    pub(super) fn command(&mut self, words: &str) -> Result<(), String> {
        let command = match Vec::from_iter(words.split(' '))[..] {
            ["move", id, from, to] => {
                Command::Move { unitid: id.into(), from: from.into(), to: to.into() }
            }
            ["upgrade", id] => Command::BuyUpgrade { upgradeid: id.parse().unwrap() },
            ["town", at] => Command::BuyTown { nodeid: at.into() },
            ["unit", kind, at] => {
                Command::BuyUnit { unittype: kind.parse().unwrap(), nodeid: at.into() }
            }
            _ => Command::Pass,
        };
        let action = command
            .judge(&self.position, &self.turn)
            .map_err(|refusal| refusal.describe(&self.position))?;
        self.apply(&Input::Did(action)).unwrap();
        Ok(())
    }

    #[track_caller]
    pub(super) fn after(mut self, commands: &str) -> Self {
        for words in commands.split_terminator(", ") {
            self.command(words).unwrap();
        }
        self
    }

    pub(super) fn then(mut self, inputs: &[Input]) -> Self {
        for input in inputs {
            self.apply(input).unwrap();
        }
        self
    }

    pub(super) fn money(&self) -> Vec<u32> {
        self.position.players.iter().map(|player| player.money).collect()
    }

    pub(super) fn ids_on(&self, at: &str) -> Vec<String> {
        let mut ids = Vec::new();
        for (seat, player) in self.position.players.iter().enumerate() {
            let units = player.units.iter().filter(|unit| unit.node == self.node(at));
            ids.extend(units.map(|unit| unit.id(seat)));
        }
        ids
    }

    pub(super) fn ranks(&self) -> Vec<usize> {
        self.placings().iter().map(|placing| placing.rank).collect()
    }
}

pub(super) fn seeded(seed: u64) -> World {
    start_with(2, seed, Settings::default())
}
