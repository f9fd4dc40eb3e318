//! The rules by example. A message is written as its action and tags: `PlayerMove Direction=Up`.

use botyard_core::settings::DurationSetting;

use super::*;
use crate::map::Start;

/// A world, with the mail that has reached each account since it was last read.
struct Table {
    world: World,
    mail: Vec<Message>,
}

fn content(words: &str) -> Content {
    let (action, tags) = words.split_once(' ').unwrap_or((words, ""));
    let tags = tags.split_whitespace().map(|tag| tag.split_once('=').unwrap());
    tags.fold(Content::action(action), |content, (name, value)| content.with(name, value))
}

fn quick() -> Settings {
    Settings {
        wait: DurationSetting::seconds(10),
        energy_interval: DurationSetting::millis(10),
        ..Settings::default()
    }
}

impl Table {
    fn playing_with(starts: &[(i32, i32)], settings: Settings, seed: u64) -> Self {
        let map = Map { starts: starts.iter().map(|&(x, y)| Start(x, y)).collect() };
        let world = World::start(&Setup { map, settings, players: starts.len(), seed: Seed(seed) });
        let mut table = Self { world: world.unwrap(), mail: Vec::new() };
        table.wait(12_000);
        table
    }

    fn playing(starts: &[(i32, i32)]) -> Self {
        Self::playing_with(starts, quick(), 1)
    }

    /// A standing arena with three who have tokens.
    fn lobby() -> Self {
        let account =
            |secret: u8| Account { balance: 5000, ..Account::new(Id::of_secret(&[secret])) };
        let mut world = World::standing(quick(), Seed(1), 0, 2);
        world.lobby.accounts = (0..3).map(account).collect();
        Self { world, mail: Vec::new() }
    }

    fn beat(&mut self, length: u64, sent: Vec<Sent>) {
        let until = self.world.now + length;
        self.mail.extend(self.world.due(until).cloned());
        self.world.apply(&Input::Beat(Beat { until, sent, ..Beat::default() })).unwrap();
    }

    fn wait(&mut self, millis: u64) {
        let until = self.world.now + millis;
        while self.world.now < until && self.world.awaited.is_none() {
            self.beat(100, Vec::new());
        }
    }

    /// Sends them all at once, and waits until the answers are in.
    fn send(&mut self, from: usize, messages: &[&str]) -> &mut Self {
        let now = self.world.now;
        self.beat(
            100,
            messages.iter().map(|it| Sent(now, from, Addressee::Arena, content(it))).collect(),
        );
        self.wait(600 + 300 * messages.len() as u64);
        self
    }

    /// Each as its action or event, and the tags asked for.
    fn read(&mut self, account: usize, tags: &[&str]) -> Vec<String> {
        let id = self.world.lobby.accounts[account].id;
        let line = |message: Message| {
            let kind = message.content.tag("Event").or(message.content.tag("Action"));
            Vec::from_iter(
                kind.into_iter().chain(tags.iter().filter_map(|tag| message.content.tag(tag))),
            )
            .join(" ")
        };
        self.mail.extract_if(.., |message| message.to == id).map(line).collect()
    }

    fn fighter(&self, seat: usize) -> &Fighter {
        &self.world.round.fighters[seat]
    }
}

#[test]
fn moves_wrap_around_the_edges() {
    let mut table = Table::playing(&[(1, 40), (9, 9)]);
    table.send(
        0,
        &["Register", "PlayerMove Direction=DownLeft Player=someone", "PlayerMove Direction=up"],
    );
    assert_eq!((table.fighter(0).x, table.fighter(0).y), (40, 1));
    let said =
        table.mail.iter().find_map(|it| it.content.data.clone().filter(|it| it.contains("moved")));
    assert_eq!(said, Some(format!("{} moved to 40,1.", table.fighter(0).id)));
    assert_eq!(table.read(0, &["Reason"]).last().unwrap(), "Move-Failed Invalid direction.");
}

#[test]
fn an_attack_deals_one_roll_to_all_around_and_does_not_wrap() {
    let damages = Vec::from_iter((0..300).map(|seed| {
        let mut table =
            Table::playing_with(&[(1, 5), (2, 6), (1, 5), (3, 5), (40, 5)], quick(), seed);
        table.send(0, &["PlayerAttack AttackEnergy=30.9"]);
        let damage = 100 - table.fighter(1).health;
        assert_eq!([0, 2, 3, 4].map(|seat| 100 - table.fighter(seat).health), [0, damage, 0, 0]);
        assert_eq!(
            table.read(2, &["Damage", "Health"]),
            [format!("Hit {damage} {}", 100 - damage)]
        );
        assert_eq!(table.read(0, &[]), ["Successful-Hit"; 2]);
        damage
    }));
    assert_eq!((damages.iter().min(), damages.iter().max()), (Some(&0), Some(&19)));
}

#[test]
fn energy_rises_by_one_an_interval_up_to_100_and_cannot_be_cheated() {
    let mut table = Table::playing_with(
        &[(1, 1), (1, 1)],
        Settings { wait: DurationSetting::seconds(1), ..Settings::default() },
        1,
    );
    assert_eq!(table.fighter(0).energy, 5);
    for energy in
        ["AttackEnergy=9", "AttackEnergy=-5", "AttackEnergy=nan", "AttackEnergy=lots", "Energy=1"]
    {
        assert_eq!(
            table.send(0, &[&format!("PlayerAttack {energy}")]).read(0, &[]),
            ["Attack-Failed"]
        );
    }
    table.wait(300_000);
    assert_eq!((table.fighter(0).energy, table.fighter(1).health), (100, 100));
}

#[test]
fn four_early_actions_wait_their_turn_and_further_ones_fail() {
    let after_a_burst = |action_interval| {
        let mut table =
            Table::playing_with(&[(1, 1), (9, 9)], Settings { action_interval, ..quick() }, 1);
        table.send(0, &["PlayerMove Direction=Right"; 8]);
        (table.fighter(0).x, table.read(0, &[]).len())
    };
    assert_eq!(after_a_burst(DurationSetting::millis(250)), (6, 3));
    assert_eq!(after_a_burst(DurationSetting::millis(0)), (9, 0));
}

#[test]
fn a_kill_pays_and_the_last_one_standing_ends_the_round() {
    let mut table = Table::playing(&[(1, 1), (1, 1), (2, 2)]);
    table.world.round.fighters[1].health = 1;
    while table.world.end().is_none() {
        table.send(0, &["PlayerAttack AttackEnergy=90"]);
    }
    assert_eq!(table.read(1, &["Eliminator"]), [format!("Eliminated {}", table.fighter(0).id)]);
    assert_eq!(
        (table.world.end(), table.world.lobby.accounts[0].balance),
        (Some(End::LastStanding), 4000)
    );
    let placings = table.world.placings();
    assert_eq!(
        Vec::from_iter(placings.iter().map(|it| (it.rank, it.score))),
        [(1, 2), (3, 0), (2, 0)]
    );
}

#[test]
fn survivors_rank_by_kills_then_health_and_share_the_bonus() {
    let mut table = Table::playing_with(
        &[(1, 1); 3],
        Settings { duration: DurationSetting::seconds(5), ..quick() },
        1,
    );
    let fighters = &mut table.world.round.fighters;
    (fighters[0].health, fighters[2].health, fighters[2].kills) = (50, 1, 1);
    table.wait(4000);
    assert_eq!((table.world.end(), table.world.steps()), (Some(End::RoundLimit), 5));
    assert_eq!(Vec::from_iter(table.world.placings().iter().map(|it| it.rank)), [3, 2, 1]);
    assert_eq!(table.read(1, &["Quantity"]), ["Credit-Notice 1333"]);
}

const PAY: &str = "Transfer Recipient=any-old-game Quantity=1000";

#[test]
fn the_token_moves_only_whole_amounts_that_are_there() {
    let mut table = Table::lobby();
    let to_friend =
        |quantity| format!("Transfer Recipient={} Quantity={quantity}", Id::of_secret(&[1]));
    for refused in [&*to_friend("5001"), &to_friend("-1"), &to_friend("1.5"), "Transfer Quantity=1"]
    {
        assert_eq!(table.send(0, &[refused]).read(0, &[]), ["Transfer-Error"]);
    }
    table.send(0, &["RequestTokens", &to_friend("7"), "Balance"]);
    assert_eq!(
        table.read(0, &["Quantity", "Balance"]),
        ["Credit-Notice 10000000", "Debit-Notice 7", "10004993"]
    );
    assert_eq!(table.read(1, &["Quantity"]), ["Credit-Notice 7"]);
}

#[test]
fn paying_twice_or_alone_is_refunded() {
    let mut table = Table::lobby();
    table.send(0, &["Register", PAY, PAY]).wait(10_000);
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
    assert_eq!(
        (table.read(0, &[]), table.world.lobby.accounts[0].balance),
        (Vec::from(expected.map(String::from)), 5000)
    );
}

#[test]
fn a_round_takes_those_who_paid_and_ejects_those_who_only_registered() {
    for (registration, last_word) in
        [("Register", "Ejected Did-Not-Pay"), ("Register Mode=Listen", "Started-Game")]
    {
        let mut table = Table::lobby();
        table.send(0, &[PAY]).send(1, &[PAY]).send(2, &[registration]).wait(10_000);
        assert_eq!(table.world.awaited, Some(Awaited::Seats));
        let snapshot = table.world.snapshot(table.world.lobby.paid().collect());
        let setup =
            Setup { map: Map::generate(2, Seed(2)), settings: quick(), players: 2, seed: Seed(2) };
        table.world = World::start(&setup).unwrap();
        table.world.apply(&Input::Resume(Box::new(snapshot))).unwrap();
        table.wait(1000);
        assert_eq!(table.read(2, &["Reason"]).last().unwrap(), last_word);
        assert_eq!(
            table.send(2, &["PlayerMove Direction=Up"]).read(2, &["Reason"]),
            ["Move-Failed You are not playing."]
        );
        table.send(0, &[PAY]);
        assert_eq!(Vec::from_iter(table.world.lobby.paid()), [table.fighter(0).id]);
    }
}

#[test]
fn the_arena_answers_as_whatever_id_it_was_called() {
    let (mut table, alias) = (Table::lobby(), Id::of_secret(b"an old game"));
    let addressee = table.world.address(alias.as_str());
    table.beat(100, vec![Sent(0, 0, addressee, content("Register Reference=4"))]);
    table.wait(1000);
    assert!(table.mail.iter().all(|message| message.from == alias));
    assert_eq!(table.read(0, &["X-Reference"]), ["Registered 4", "New Player Registered"]);
}

#[test]
fn an_impossible_beat_is_refused() {
    let mut world = Table::lobby().world;
    let sent = |at, from, to| vec![Sent(at, from, to, Content::default())];
    let cases = [
        (0, vec![]),
        (99_999, vec![]),
        (100, sent(100, 0, Addressee::Arena)),
        (100, sent(0, 3, Addressee::Arena)),
        (100, sent(0, 0, Addressee::Account(3))),
        (900, sent(0, 0, Addressee::Arena)),
    ];
    for (until, sent) in cases {
        assert!(world.apply(&Input::Beat(Beat { until, sent, ..Beat::default() })).is_err());
    }
}
