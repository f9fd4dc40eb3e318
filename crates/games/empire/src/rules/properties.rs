//! Invariants under arbitrary commands, on a map so small that the players keep meeting.

use botyard_core::Seed;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::wire::Command;

const MAP: &str = r#"{"starts": ["A", "D", "F"], "edges":
    [["A","B"], ["B","C"], ["C","D"], ["D","E"], ["E","F"], ["F","G"], ["G","A"], ["B","E"]]}"#;

/// Fields that are mostly of the right kind, and name what exists often enough.
#[derive(Debug, Clone)]
struct Draft {
    kind: &'static str,
    unit: Index,
    node: &'static str,
    number: i64,
    spoiled: Option<(&'static str, Value)>,
}

fn drafts() -> impl Strategy<Value = Vec<Draft>> {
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
    let draft = (select(kinds.concat()), any::<Index>(), nodes, -1..6i64, spoiled).prop_map(
        |(kind, unit, node, number, spoiled)| Draft { kind, unit, node, number, spoiled },
    );
    prop::collection::vec(draft, 500)
}

impl Draft {
    fn body(&self, position: &Position) -> String {
        let players = position.players.iter().enumerate();
        let mut units = vec![("1_1_0".to_owned(), "A")];
        for (seat, player) in players {
            units.extend(
                player.units.iter().map(|unit| (unit.id(seat), position.graph.name(unit.node))),
            );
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

fn play(seed: u64, drafts: &[Draft], mut check: impl FnMut(&World, &Input, &World)) {
    let settings = Settings { start_money: 30, ..Settings::default() };
    let setup = Setup { map: MAP.parse().unwrap(), settings, players: 3, seed: Seed(seed) };
    let mut world = World::start(&setup).unwrap();
    (0..3).for_each(|_| world.apply(&Input::Named).unwrap());
    for draft in drafts {
        let before = world.clone();
        let judged = Command::parse(draft.body(&world.position).as_bytes())
            .and_then(|command| command.judge(&world.position, &world.turn));
        let input = judged.map_or_else(Input::Refused, Input::Did);
        world.apply(&input).unwrap();
        check(&before, &input, &world);
        if world.end().is_some() {
            return;
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 100, ..ProptestConfig::default() })]

    #[test]
    fn a_refusal_is_short_and_printable_and_changes_nothing(seed: u64, drafts in drafts()) {
        play(seed, &drafts, |before, input, after| {
            let Input::Refused(refusal) = input else { return };
            let reason = refusal.describe(&before.position);
            assert!(reason.len() < 300 && !reason.contains(char::is_control), "{reason}");
            if before.failures + 1 < FAILURES_A_TURN {
                assert_eq!((&before.position, &before.turn), (&after.position, &after.turn));
                assert_eq!(before.rng.clone().below(1 << 30), after.rng.clone().below(1 << 30));
            }
        });
    }

    #[test]
    fn players_never_share_a_node_and_only_those_with_a_town_play_on(seed: u64, drafts in drafts()) {
        play(seed, &drafts, |_, _, World { position, ledgers, .. }| {
            for (seat, player) in position.players.iter().enumerate() {
                let is_out = ledgers[seat].out_since.is_some();
                assert_eq!(is_out, position.towns_of(seat).next().is_none());
                for unit in &player.units {
                    assert!(!is_out && position.holder(unit.node) == Some(seat));
                    assert!(position.towns[unit.node].is_none_or(|owner| owner == seat));
                }
            }
        });
    }

    #[test]
    fn a_command_costs_its_price_and_a_fight_one_unit(seed: u64, drafts in drafts()) {
        play(seed, &drafts, |before, input, after| {
            let (&Input::Did(action), true) = (input, after.status.is_some()) else { return };
            let money = |world: &World| world.position.players.iter().map(|it| it.money).sum::<u32>();
            assert_eq!(money(before), money(after) + before.position.price(action));
            let units = |world: &World| world.position.players.iter().map(|it| it.units.len()).sum::<usize>();
            if before.ledgers == after.ledgers {
                let bought = usize::from(action.phase() == Phase::Units);
                assert_eq!(units(before) + bought, units(after) + usize::from(after.deed.unwrap().fight.is_some()));
            }
        });
    }

    #[test]
    fn any_recorded_input_is_played_or_refused_whole(numbers: Vec<(u8, u8, u8)>) {
        let setup = Setup { map: MAP.parse().unwrap(), settings: Settings::default(), players: 3, seed: Seed(0) };
        let mut world = World::start(&setup).unwrap();
        for (kind, number, node) in numbers {
            let (number, node) = (u32::from(number % 7), Node(u16::from(node % 9)));
            let actions = [Action::Move(number, node), Action::BuyUpgrade(number), Action::BuyTown(node), Action::BuyUnit(number, node), Action::Pass];
            let inputs = [&actions.map(Input::Did)[..], &[Input::Named, Input::Missed, Input::CutOff]].concat();
            let (input, before) = (&inputs[usize::from(kind) % inputs.len()], format!("{world:?}"));
            assert_eq!(&serde_json::from_str::<Input>(&json!(input).to_string()).unwrap(), input);
            assert_eq!(world.apply(input).is_err(), before == format!("{world:?}"));
        }
    }
}
