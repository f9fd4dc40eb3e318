//! The rules by example.

use super::examples::{rich, seeded, start, start_with, unnamed};
use super::*;

const PASS: Input = Input::Did(Action::Pass);

#[test]
fn a_node_belongs_to_the_player_with_the_most_towns_next_to_it() {
    let owner_of_c = |world: World| world.position.territory(world.node("C"));
    assert_eq!(owner_of_c(start(2)), None);
    assert_eq!(owner_of_c(start(2).town(0, "B")), Some(0));
    assert_eq!(owner_of_c(start(2).town(0, "B").town(1, "D")), None);
    assert_eq!(owner_of_c(start(2).town(0, "B").town(1, "D").town(1, "X")), Some(1));
}

#[test]
fn the_seat_bonus_comes_when_a_first_turn_starts() {
    assert_eq!(start(3).money(), [7, 7, 7]);
    assert_eq!(start(3).after("pass").money(), [7, 10, 7]);
    assert_eq!(start(3).after("pass, pass").money(), [7, 10, 13]);
}

#[test]
fn towns_pay_two_and_territory_one_unless_an_enemy_stands_on_it() {
    assert_eq!(start(2).after("pass, pass").money(), [7 + 3, 13 + 3]);
    assert_eq!(start(2).unit(0, 1, "F").after("pass, pass").money(), [7 + 3, 13 + 2]);
}

#[test]
fn fractions_of_income_carry_over() {
    let after_rounds =
        |rounds: usize| start(2).after("upgrade 1").then(&vec![PASS; 2 * rounds]).money()[0];
    assert_eq!([3, 4].map(after_rounds), [2 + 9, 2 + 13]);
}

#[test]
fn a_unit_moves_as_many_edges_as_its_speed() {
    let mut world = start(2).unit(0, 3, "A").after("move 1_3_3 A B, move 1_3_3 B C");
    assert_eq!(world.ids_on("C"), ["1_3_3"]);
    assert!(world.command("move 1_3_3 C D").is_err());
    assert_eq!(world.after("pass, pass, move 1_3_3 C D").ids_on("D"), ["1_3_3"]);
}

#[test]
fn the_best_and_oldest_defender_fights_and_the_winner_advances_only_into_an_empty_node() {
    let mut outcomes = Vec::new();
    for seed in 0..40 {
        let against_a_stack = seeded(seed).unit(1, 1, "B").unit(1, 2, "B").unit(1, 2, "B");
        let against_one = seeded(seed).unit(1, 1, "B");
        for world in [against_a_stack, against_one] {
            let world = world.after("move 1_1_1 A B");
            let [on_a, on_b] = ["A", "B"].map(|node| world.ids_on(node).join(" "));
            outcomes.push(format!("{on_a} | {on_b}"));
        }
    }
    outcomes.sort();
    outcomes.dedup();
    let expected = [
        "1_1_1 1_1_2 | 2_1_3 2_2_5",
        "1_1_2 | 1_1_1",
        "1_1_2 | 2_1_3",
        "1_1_2 | 2_1_3 2_2_4 2_2_5",
    ];
    assert_eq!(outcomes, expected);
}

#[test]
fn an_attack_wins_by_its_odds_and_a_town_raises_the_defence() {
    let fight = |seed, upgrades: &[u32]| {
        let mut world = seeded(seed).unit(0, 4, "F").unit(1, 2, "G");
        world.position.players[1].upgrades = upgrades.to_vec();
        world.after("move 1_4_3 F G").executed.unwrap().fight.unwrap()
    };
    assert_eq!(fight(0, &[]).attack, 500);
    assert_eq!(fight(0, &[]).defense, 300);
    assert_eq!(fight(0, &[3]).defense, 400);
    let wins = (0..10_000).filter(|&seed| fight(seed, &[]).won).count();
    assert!((6100..6400).contains(&wins), "{wins} of 10,000, where 6,250 are expected");
}

#[test]
fn taking_the_last_town_puts_a_player_out_at_once() {
    let mut world = start(2).after("pass, pass").unit(0, 1, "F");
    let away = world.node("D");
    for unit in &mut world.position.players[1].units {
        unit.node = away;
    }
    let world = world.after("move 1_1_3 F G");
    assert_eq!((world.end(), world.steps()), (Some(End::LastStanding), 2));
    assert_eq!((world.ids_on("D").len(), world.placings()[0].score), (0, 2));
}

#[test]
fn every_refusal_says_what_to_change() {
    let cases = [
        ("move 1_1_1 A C", "there is no edge from A to C; A leads to B"),
        ("move 1_1_1 B C", "unit 1_1_1 is on A, not on B"),
        ("move 1_1_1 A b", "there is no node `b`; round 1's `map` has their names"),
        ("move 1_2_1 A B", "there is no unit `1_2_1`; `units` lists those that are alive"),
        ("move 2_1_1 G F", "unit 2_1_1 belongs to player 2, and you are player 1"),
        (
            "move 1_1_1 A B, move 1_1_1 B C",
            "unit 1_1_1 has no moves left this turn: its speed is 1 edge a turn",
        ),
        (
            "move 1_4_3 D E, move 1_4_3 D C",
            "unit 1_4_3 has attacked, and cannot move again this turn",
        ),
        ("town D, move 1_1_1 A B", "cannot move after buying a town this turn"),
        ("unit 1 A, move 9 A B", "cannot move after buying a unit this turn"),
        ("town D, upgrade 1", "cannot buy an upgrade after buying a town this turn"),
        ("upgrade 9", "there is no upgrade 9; round 0 offered 1, 2, 3, 4, 5"),
        ("upgrade 2", "upgrade 2 needs upgrade 1; buy that first"),
        ("upgrade 1, upgrade 1", "you already have upgrade 1; each can be bought once"),
        ("upgrade 1, upgrade 3", "upgrade 3 costs 12, and you have only 9 money"),
        ("upgrade 1, town D", "a town costs 10, and you have only 9 money"),
        ("town A", "A already has a town"),
        ("town B", "B is next to the town at A; towns must be at least two edges apart"),
        ("town C", "you have no unit on C; move one there before buying a town"),
        ("unit 7 A", "there is no unit type 7; round 0 offered 1, 2, 3, 4"),
        ("unit 2 A", "unit type 2 needs upgrade 2; buy that first"),
        ("unit 1 C", "C is neither your town nor your territory; buy units on those"),
        ("town D, unit 1 E", "an enemy unit is on E; buy the unit on another node"),
        (
            "unit 1 B, unit 1 B",
            "you have 4 units and 1 town, and the limit is 4 for each town; get another town first",
        ),
    ];
    for (commands, reason) in cases {
        let settings = Settings { start_money: 14, units_per_town: 4, ..Settings::default() };
        let world = start_with(2, 1, settings).unit(0, 4, "D").unit(1, 1, "E").unit(1, 1, "E");
        let (before, last) = commands.rsplit_once(", ").unwrap_or(("", commands));
        assert_eq!(world.after(before).command(last).unwrap_err(), reason);
    }
}

#[test]
fn a_new_town_gives_territory_and_room_for_units_in_the_same_turn() {
    let world = rich(2).unit(0, 1, "D").after("upgrade 1, upgrade 2, town D, unit 2 C");
    assert_eq!((world.ids_on("C"), world.money()[0]), (vec!["1_2_4".to_owned()], 75));
}

#[test]
fn the_twentieth_failure_ends_the_turn() {
    let failures = |count| start(2).then(&vec![Input::Refused(Refusal::UnknownUpgrade(9)); count]);
    assert_eq!(
        (failures(19).turn.seat, failures(19).status),
        (0, Some(Err(Refusal::UnknownUpgrade(9))))
    );
    assert_eq!((failures(20).turn.seat, failures(20).status), (1, None));
}

#[test]
fn three_missed_turns_in_a_row_lose_and_a_finished_turn_starts_the_count_again() {
    let two_misses = [Input::Missed, PASS, Input::Missed, PASS];
    let world = start(2).then(&two_misses).after("pass, pass").then(&two_misses);
    assert_eq!(world.end(), None);
    let world = world.after("upgrade 1").then(&[Input::Missed]);
    assert_eq!((world.end(), world.ranks()), (Some(End::LastStanding), vec![2, 1]));
    assert_eq!((world.position.towns_of(0).count(), world.ids_on("A").len()), (0, 0));
}

#[test]
fn those_left_rank_by_towns_then_territory_then_money() {
    let last_round =
        |seat_bonus| start_with(3, 0, Settings { rounds: 1, seat_bonus, ..Settings::default() });
    let ranks = |world: World| world.after("pass, pass, pass").ranks();
    assert_eq!(ranks(last_round(0)), [1, 1, 1]);
    assert_eq!(ranks(last_round(4)), [3, 2, 1]);
    assert_eq!(ranks(last_round(4).town(0, "E").town(1, "F")), [1, 2, 3]);
    assert_eq!(last_round(0).after("pass, pass, pass").end(), Some(End::RoundLimit));
}

#[test]
fn those_that_are_out_rank_the_later_the_better_and_tie_in_round_0() {
    assert_eq!(start(3).then(&[Input::Removed, Input::Removed]).ranks(), [3, 2, 1]);
    let nameless = unnamed(2, 0, Settings::default()).then(&[Input::Removed, Input::Removed]);
    assert_eq!((nameless.end(), nameless.ranks()), (Some(End::AllOut), vec![1, 1]));
}
