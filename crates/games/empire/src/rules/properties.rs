//! Invariants under arbitrary commands, on a map so small that the players keep meeting.

use botyard_core::Seed;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::play::FAILURES_PER_TURN;
use super::*;
use crate::Node;
use crate::wire::Command;

const MAP: &str = r#"{"starts": ["A", "D", "F"], "edges":
    [["A","B"], ["B","C"], ["C","D"], ["D","E"], ["E","F"], ["F","G"], ["G","A"], ["B","E"]]}"#;

/// A command whose fields are mostly of the right kind, and often name what exists.
#[derive(Debug, Clone)]
struct RandomCommand {
    kind: &'static str,
    unit: Index,
    node: &'static str,
    number: i64,
    spoiled: Option<(&'static str, Value)>,
}

fn commands() -> impl Strategy<Value = Vec<RandomCommand>> {
    let kinds =
        [["move"; 8], ["move", "move", "move", "buy_upgrade", "buy_town", "buy_unit", "pass", "x"]];
    let nodes = select(vec!["A", "B", "C", "D", "E", "F", "G", "Z"]);
    let fields = select(vec!["type", "unitid", "from", "to", "nodeid", "upgradeid", "unittype"]);
    let junk = prop_oneof![
        Just(Value::Null),
        any::<f64>().prop_map(Value::from),
        "(?s).{0,80}".prop_map(Value::from)
    ];
    let spoiled = prop::option::weighted(0.1, (fields, junk));
    let command = (select(kinds.concat()), any::<Index>(), nodes, -1..6i64, spoiled).prop_map(
        |(kind, unit, node, number, spoiled)| RandomCommand { kind, unit, node, number, spoiled },
    );
    prop::collection::vec(command, 500)
}

impl RandomCommand {
    fn body(&self, position: &Position) -> String {
        let mut units = vec![("1_1_0".to_owned(), "A")];
        for (seat, player) in position.players.iter().enumerate() {
            for unit in &player.units {
                units.push((unit.id(seat), position.graph.name(unit.node)));
            }
        }
        let (id, from) = self.unit.get(&units);
        let mut command = json!({
            "type": self.kind, "unitid": id, "from": from, "to": self.node, "nodeid": self.node,
            "upgradeid": self.number, "unittype": self.number,
        });
        if let Some((field, junk)) = &self.spoiled {
            command[field] = junk.clone();
        }
        command.to_string()
    }
}

fn play(seed: u64, commands: &[RandomCommand], mut check: impl FnMut(&World, &Input, &World)) {
    let settings = Settings { start_money: 30, ..Settings::default() };
    let setup = Setup { map: MAP.parse().unwrap(), settings, players: 3, seed: Seed(seed) };
    let mut world = World::start(&setup).unwrap();
    for _ in 0..3 {
        world.apply(&Input::Named).unwrap();
    }
    for command in commands {
        let before = world.clone();
        let judged = Command::parse(command.body(&world.position).as_bytes())
            .and_then(|command| command.judge(&world.position, &world.turn));
        let input = judged.map_or_else(Input::Refused, Input::Did);
        world.apply(&input).unwrap();
        check(&before, &input, &world);
        if world.end().is_some() {
            return;
        }
    }
}

fn total_money(world: &World) -> u32 {
    world.position.players.iter().map(|player| player.money).sum()
}

fn total_units(world: &World) -> usize {
    world.position.players.iter().map(|player| player.units.len()).sum()
}

/// One of the inputs that a replay can hold, whether or not it is legal.
fn any_input(kind: u8, number: u8, node: u8) -> Input {
    let number = u32::from(number % 7);
    let node = Node(u16::from(node % 9));
    match kind % 8 {
        0 => Input::Did(Action::Move(number, node)),
        1 => Input::Did(Action::BuyUpgrade(number)),
        2 => Input::Did(Action::BuyTown(node)),
        3 => Input::Did(Action::BuyUnit(number, node)),
        4 => Input::Did(Action::Pass),
        5 => Input::Named,
        6 => Input::Missed,
        _ => Input::CutOff,
    }
}

fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 100,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_refusal_is_short_and_printable_and_changes_nothing(seed: u64, commands in commands()) {
        play(seed, &commands, |before, input, after| {
            let Input::Refused(refusal) = input else { return };
            let reason = refusal.describe(&before.position);
            assert!(reason.len() < 300 && !reason.contains(char::is_control), "{reason}");
            if before.failures + 1 < FAILURES_PER_TURN {
                assert_eq!((&before.position, &before.turn), (&after.position, &after.turn));
                assert_eq!(before.rng.clone().below(1 << 30), after.rng.clone().below(1 << 30));
            }
        });
    }

    #[test]
    fn no_node_is_shared_and_only_players_with_a_town_play_on(seed: u64, commands in commands()) {
        play(seed, &commands, |_, _, World { position, hidden, .. }| {
            for (seat, player) in position.players.iter().enumerate() {
                let is_out = hidden[seat].out_since.is_some();
                assert_eq!(is_out, position.towns_of(seat).next().is_none());
                for unit in &player.units {
                    assert!(!is_out && position.holder(unit.node) == Some(seat));
                    assert!(position.towns[unit.node].is_none_or(|owner| owner == seat));
                }
            }
        });
    }

    #[test]
    fn a_command_costs_its_price_and_a_fight_one_unit(seed: u64, commands in commands()) {
        play(seed, &commands, |before, input, after| {
            let Input::Did(action) = *input else { return };
            let Some(executed) = after.last_executed() else { return };
            assert_eq!(total_money(before), total_money(after) + before.position.price(action));
            if before.hidden == after.hidden {
                let bought = usize::from(action.phase() == Phase::Units);
                let killed = usize::from(executed.fight.is_some());
                assert_eq!(total_units(before) + bought, total_units(after) + killed);
            }
        });
    }

    #[test]
    fn any_recorded_input_is_played_or_refused_whole(numbers: Vec<(u8, u8, u8)>) {
        let map = MAP.parse().unwrap();
        let setup = Setup { map, settings: Settings::default(), players: 3, seed: Seed(0) };
        let mut world = World::start(&setup).unwrap();
        for (kind, number, node) in numbers {
            let input = any_input(kind, number, node);
            let stored = serde_json::to_string(&input).unwrap();
            assert_eq!(serde_json::from_str::<Input>(&stored).unwrap(), input);
            let before = format!("{world:?}");
            let is_refused = world.apply(&input).is_err();
            assert_eq!(is_refused, before == format!("{world:?}"));
        }
    }
}
