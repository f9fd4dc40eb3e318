//! The token, entering a round, and the messages that the arena takes.

use botyard_aos::{Content, Id};
use botyard_core::{Map as _, Rules, Seed, Setup};

use super::test_world::{TestWorld, content, quick};
use crate::map::Map;
use crate::rules::{Addressee, Awaited, Input, Sent, TimeSlice, World};

const PAY: &str = "Transfer Recipient=any-old-game Quantity=1000";

#[test]
fn the_token_moves_only_whole_amounts_that_are_there() {
    let mut test = TestWorld::waiting();
    let friend = test.world.roster.accounts[1].id;
    let to_friend = |quantity| format!("Transfer Recipient={friend} Quantity={quantity}");
    let to_nobody = "Transfer Quantity=1".to_owned();
    for refused in [to_friend("5001"), to_friend("-1"), to_friend("1.5"), to_nobody] {
        test.send(0, &[&refused]);
        assert_eq!(test.read(0, &[]), ["Transfer-Error"], "{refused}");
    }
    test.send(0, &["RequestTokens", &to_friend("7"), "Balance"]);
    let answers = test.read(0, &["Quantity", "Balance"]);
    assert_eq!(answers, ["Credit-Notice 10000000", "Debit-Notice 7", "10004993"]);
    assert_eq!(test.read(1, &["Quantity"]), ["Credit-Notice 7"]);
}

#[test]
fn paying_twice_or_alone_is_refunded() {
    let mut test = TestWorld::waiting();
    test.send(0, &["Register", PAY, PAY]);
    test.wait(10_000);
    let expected = [
        "Registered",
        "New Player Registered",
        "Debit-Notice",
        "Payment-Received",
        "Player-Ready",
        "Debit-Notice",
        "Credit-Notice",
        "Not-Enough-Players",
        "Credit-Notice",
        "Started-Waiting-Period",
    ];
    assert_eq!(test.read(0, &[]), expected);
    assert_eq!(test.balance(0), 5000);
}

/// A round that has just begun. Two processes have paid, and the third has only sent this.
fn round_after(registration: &str) -> TestWorld {
    let mut test = TestWorld::waiting();
    test.send(0, &[PAY]);
    test.send(1, &[PAY]);
    test.send(2, &[registration]);
    test.wait(10_000);
    assert_eq!(test.world.awaited, Some(Awaited::NextRound));

    let start = test.world.round_start(test.world.roster.paid().collect());
    let map = Map::generate(2, Seed(2));
    let setup = Setup { map, settings: quick(), players: 2, seed: Seed(2) };
    test.world = World::start(&setup).unwrap();
    test.world.apply(&Input::Resume(Box::new(start))).unwrap();
    test.wait(1000);
    test
}

#[test]
fn a_round_takes_those_who_paid_and_ejects_those_who_only_registered() {
    let cases = [("Register", "Ejected Did-Not-Pay"), ("Register Mode=Listen", "Started-Game")];
    for (registration, last_message) in cases {
        let mut test = round_after(registration);
        assert_eq!(test.read(2, &["Reason"]).last().unwrap(), last_message);
        test.send(2, &["PlayerMove Direction=Up"]);
        assert_eq!(test.read(2, &["Reason"]), ["Move-Failed You are not playing."]);
    }
}

#[test]
fn paying_while_playing_enters_the_next_round() {
    let mut test = round_after("Register");
    test.send(0, &[PAY]);
    assert_eq!(Vec::from_iter(test.world.roster.paid()), [test.fighter(0).id]);
}

#[test]
fn the_arena_answers_as_whatever_id_it_was_called() {
    let mut test = TestWorld::waiting();
    let alias = Id::of_secret(b"an old game");
    let to = test.world.address(alias.as_str());
    test.play_slice(vec![Sent { at: 0, sender: 0, to, content: content("Register Reference=4") }]);
    test.wait(1000);
    assert!(test.mail.iter().all(|message| message.from == alias));
    assert_eq!(test.read(0, &["X-Reference"]), ["Registered 4", "New Player Registered"]);
}

#[test]
fn an_impossible_time_slice_is_refused() {
    let mut world = TestWorld::waiting().world;
    let message = |at, sender, to| vec![Sent { at, sender, to, content: Content::default() }];
    let cases = [
        ("no time passes", 0, vec![]),
        ("it skips the next event", 99_999, vec![]),
        ("a message is sent after its end", 100, message(100, 0, Addressee::Arena)),
        ("the sender does not exist", 100, message(0, 3, Addressee::Arena)),
        ("the recipient does not exist", 100, message(0, 0, Addressee::Account(3))),
        ("a message would arrive within it", 900, message(0, 0, Addressee::Arena)),
    ];
    for (flaw, until, sent) in cases {
        let slice = TimeSlice { until, sent, ..TimeSlice::default() };
        assert!(world.apply(&Input::TimeSlice(slice)).is_err(), "{flaw}");
    }
}
