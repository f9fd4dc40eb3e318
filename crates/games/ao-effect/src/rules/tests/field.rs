//! Moves, attacks, energy and the end of a round.

use botyard_core::settings::DurationSetting;
use botyard_core::{End, Rules};

use super::test_world::{TestWorld, quick};
use crate::settings::Settings;

#[test]
fn moves_wrap_around_the_edges() {
    let mut test = TestWorld::playing(&[(1, 40), (9, 9)]);
    test.send(0, &["Register", "PlayerMove Direction=DownLeft Player=someone"]);
    assert_eq!(test.fighter(0).x, 40);
    assert_eq!(test.fighter(0).y, 1);
    let announcement = &test.mail.last().unwrap().content;
    assert_eq!(announcement.data, Some(format!("{} moved to 40,1.", test.fighter(0).id)));
}

#[test]
fn a_direction_in_the_wrong_case_fails() {
    let mut test = TestWorld::playing(&[(5, 5), (9, 9)]);
    test.send(0, &["PlayerMove Direction=up"]);
    assert_eq!(test.fighter(0).y, 5);
    assert_eq!(test.read(0, &["Reason"]), ["Move-Failed Invalid direction."]);
}

#[test]
fn an_attack_deals_one_roll_to_all_around_and_does_not_wrap() {
    let starts = [(1, 5), (2, 6), (1, 5), (3, 5), (40, 5)];
    let mut damages = Vec::new();
    for seed in 0..300 {
        let mut test = TestWorld::playing_with(&starts, quick(), seed);
        test.send(0, &["PlayerAttack AttackEnergy=30.9"]);
        let health = test.fighter(1).health;
        let damage = 100 - health;
        assert_eq!([0, 2, 3, 4].map(|seat| test.fighter(seat).health), [100, health, 100, 100]);
        assert_eq!(test.read(2, &["Damage", "Health"]), [format!("Hit {damage} {health}")]);
        assert_eq!(test.read(0, &[]), ["Successful-Hit"; 2]);
        damages.push(damage);
    }
    assert_eq!(damages.iter().min(), Some(&0));
    assert_eq!(damages.iter().max(), Some(&19));
}

#[test]
fn energy_rises_by_one_an_interval_up_to_100_and_cannot_be_cheated() {
    let settings = Settings { wait: DurationSetting::seconds(1), ..Settings::default() };
    let mut test = TestWorld::playing_with(&[(1, 1), (1, 1)], settings, 1);
    assert_eq!(test.fighter(0).energy, 5);
    let tags =
        ["AttackEnergy=9", "AttackEnergy=-5", "AttackEnergy=nan", "AttackEnergy=lots", "Energy=1"];
    for tag in tags {
        test.send(0, &[&format!("PlayerAttack {tag}")]);
        assert_eq!(test.read(0, &[]), ["Attack-Failed"], "{tag}");
    }
    test.wait(300_000);
    assert_eq!(test.fighter(0).energy, 100);
    assert_eq!(test.fighter(1).health, 100);
}

fn after_eight_moves_at_once(action_interval: DurationSetting) -> TestWorld {
    let settings = Settings { action_interval, ..quick() };
    let mut test = TestWorld::playing_with(&[(1, 1), (9, 9)], settings, 1);
    test.send(0, &["PlayerMove Direction=Right"; 8]);
    test
}

#[test]
fn four_early_actions_wait_their_turn_and_further_ones_fail() {
    let mut test = after_eight_moves_at_once(DurationSetting::millis(250));
    assert_eq!(test.fighter(0).x, 6);
    assert_eq!(test.read(0, &[]), ["Move-Failed"; 3]);
}

#[test]
fn without_an_action_interval_no_action_is_early() {
    let test = after_eight_moves_at_once(DurationSetting::millis(0));
    assert_eq!(test.fighter(0).x, 9);
    assert_eq!(test.mail, []);
}

#[test]
fn a_kill_pays_and_the_last_one_standing_ends_the_round() {
    let mut test = TestWorld::playing(&[(1, 1), (1, 1), (2, 2)]);
    test.world.round.fighters[1].health = 1;
    while test.world.end().is_none() {
        test.send(0, &["PlayerAttack AttackEnergy=90"]);
    }
    assert_eq!(test.read(1, &["Eliminator"]), [format!("Eliminated {}", test.fighter(0).id)]);
    assert_eq!(test.world.end(), Some(End::LastStanding));
    assert_eq!(test.balance(0), 4000);
    assert_eq!(test.ranks(), [1, 3, 2]);
    let scores = Vec::from_iter(test.world.placings().iter().map(|placing| placing.score));
    assert_eq!(scores, [2, 0, 0]);
}

#[test]
fn survivors_with_equal_damage_rank_by_kills_then_health_and_share_the_bonus() {
    let settings = Settings { duration: DurationSetting::seconds(5), ..quick() };
    let mut test = TestWorld::playing_with(&[(1, 1); 3], settings, 1);
    let fighters = &mut test.world.round.fighters;
    fighters[0].health = 50;
    fighters[2].health = 1;
    fighters[2].kills = 1;
    test.wait(4000);
    assert_eq!(test.world.end(), Some(End::RoundLimit));
    assert_eq!(test.world.steps(), 5);
    assert_eq!(test.ranks(), [3, 2, 1]);
    assert_eq!(test.read(1, &["Quantity"]), ["Credit-Notice 1333"]);
}

/// Seat 0 has attacked seat 1 and has little health left. Seat 2 is unhurt, and has done nothing.
fn after_a_fight_that_one_stayed_out_of() -> TestWorld {
    let mut test = TestWorld::playing(&[(1, 1), (1, 1), (20, 20)]);
    test.world.round.fighters[0].health = 5;
    while test.fighter(1).health == 100 {
        test.send(0, &["PlayerAttack AttackEnergy=30"]);
    }
    test
}

#[test]
fn damage_dealt_ranks_before_health() {
    let test = after_a_fight_that_one_stayed_out_of();
    assert_eq!(test.fighter(0).damage as i32, 100 - test.fighter(1).health);
    assert_eq!(test.ranks(), [1, 3, 2]);
}

#[test]
fn version_1_of_the_rules_ranks_by_health_whatever_the_damage() {
    let mut test = after_a_fight_that_one_stayed_out_of();
    test.world.rules_version = 1;
    assert_eq!(test.ranks(), [3, 2, 1]);
}

#[test]
fn damage_counts_for_each_victim_and_only_as_far_as_it_had_health() {
    let mut test = TestWorld::playing(&[(1, 1), (1, 1), (2, 2), (20, 20)]);
    test.world.round.fighters[1].health = 2;
    test.world.round.fighters[2].health = 3;
    while test.fighter(0).kills < 2 {
        test.send(0, &["PlayerAttack AttackEnergy=90"]);
    }
    assert_eq!(test.fighter(0).damage, 5);
}
