//! Seeded simulations of a class whose bots all rejoin at once.

use super::*;

/// One tick of a simulation. A match takes 50 to 150 of them.
const TICK: Duration = Duration::from_millis(100);

/// A bot in a simulation, with its times in ticks.
#[derive(Default)]
struct Student {
    name: String,
    /// When its latest match ends, or has ended.
    back_at: u32,
    patience: Duration,
    idle_ticks: u32,
}

/// Plays at up to `tables` tables for `ticks`. The bots' ratings are 40 apart.
fn simulate(bots: usize, seats: usize, tables: usize, ticks: u32) -> (Matchmaker, Vec<Student>) {
    let mut matchmaker = Matchmaker::new(seats, Seed(1));
    let mut rng = Rng::new(Seed(1), "lengths");
    let student = |bot: usize| Student { name: bot.to_string(), ..Student::default() };
    let mut class = Vec::from_iter((0..bots).map(student));
    for now in 0..ticks {
        while let Some(table) = next_table(&mut matchmaker, &class, now, tables) {
            let length = 50 + rng.below(100) as u32;
            for bot in table {
                class[bot].idle_ticks += now - class[bot].back_at;
                class[bot].back_at = now + length;
                class[bot].patience = patience_after(TICK * length);
            }
        }
    }
    (matchmaker, class)
}

fn next_table(
    matchmaker: &mut Matchmaker,
    class: &[Student],
    now: u32,
    tables: usize,
) -> Option<Vec<usize>> {
    let (mut waiting, playing): (Vec<_>, Vec<_>) =
        (0..class.len()).partition(|&bot| class[bot].back_at <= now);
    if playing.len() / matchmaker.seats == tables {
        return None;
    }
    waiting.sort_by_key(|&bot| class[bot].back_at);
    let candidate = |&bot: &usize| {
        let value = 1000.0 + 40.0 * bot as f64;
        let rating = Some(Estimate { value, low: value - 80.0, high: value + 80.0 });
        let can_wait = TICK * (now - class[bot].back_at) < class[bot].patience;
        Candidate { name: &class[bot].name, rating, can_wait }
    };
    let candidates = Vec::from_iter(waiting.iter().map(candidate));
    let expected = Vec::from_iter(playing.iter().map(|&bot| &*class[bot].name));
    let chosen = matchmaker.choose(&candidates, &expected)?;
    let table = Vec::from_iter(chosen.into_iter().map(|index| waiting[index]));
    matchmaker.arrange(&Vec::from_iter(table.iter().map(|&bot| &*class[bot].name)));
    Some(table)
}

fn matches_of(history: &History) -> u32 {
    history.by_seat.values().sum()
}

fn spread(counts: impl Iterator<Item = u32> + Clone) -> u32 {
    counts.clone().max().unwrap() - counts.min().unwrap()
}

#[test]
fn twenty_four_bots_meet_widely_from_both_seats_and_are_seldom_idle() {
    const TICKS: u32 = 6000;
    let (matchmaker, class) = simulate(24, 2, 32, TICKS);
    for history in matchmaker.histories.values() {
        assert!(matches_of(history) >= 45, "{}", matches_of(history));
        assert!(history.by_opponent.len() >= 18, "{:?}", history.by_opponent);
        assert!(history.by_opponent.values().all(|&count| count <= 5), "{:?}", history.by_opponent);
        assert!(spread(history.by_seat.values().copied()) <= 4, "{:?}", history.by_seat);
    }
    let idle_ticks: u32 = class.iter().map(|student| student.idle_ticks).sum();
    let idle_percent = 100 * idle_ticks / (24 * TICKS);
    println!("idle for {idle_percent}% of the time");
    assert!(idle_percent <= 15, "{idle_percent}");
}

#[test]
fn with_few_tables_nobody_is_passed_over() {
    let (matchmaker, _) = simulate(23, 2, 2, 20_000);
    let matches = matchmaker.histories.values().map(matches_of);
    assert_eq!(matches.len(), 23);
    assert!(spread(matches.clone()) <= 10, "{:?}", Vec::from_iter(matches));
}

#[test]
fn small_classes_and_large_tables_mix_too() {
    for (bots, seats) in [(3, 2), (4, 2), (5, 2), (8, 4), (9, 3)] {
        let (matchmaker, _) = simulate(bots, seats, 32, 10_000);
        for history in matchmaker.histories.values() {
            let met = &history.by_opponent;
            assert_eq!(met.len(), bots - 1, "{bots} bots: {met:?}");
            let even_share = met.values().sum::<u32>() / met.len() as u32;
            assert!(met.values().all(|&count| 2 * count <= 3 * even_share), "{bots} bots: {met:?}");
        }
    }
}

#[test]
fn four_bots_at_one_table_get_every_seat_and_neighbour_equally_often() {
    let (matchmaker, _) = simulate(4, 4, 1, 6000);
    for history in matchmaker.histories.values() {
        assert_eq!((history.by_seat.len(), history.by_neighbour.len()), (4, 3));
        assert!(spread(history.by_seat.values().copied()) <= 3, "{:?}", history.by_seat);
        assert!(spread(history.by_neighbour.values().copied()) <= 3, "{:?}", history.by_neighbour);
    }
}

#[test]
fn two_bots_that_have_just_met_wait_for_others_but_not_for_ever() {
    let mut matchmaker = Matchmaker::new(2, Seed(1));
    assert_eq!(matchmaker.arrange(&["a", "b"]), ["a", "b"]);
    let both = |can_wait| ["a", "b"].map(|name| Candidate { name, rating: None, can_wait });
    assert!(matchmaker.choose(&both(true), &["c", "d"]).is_none());
    assert!(matchmaker.choose(&both(false), &["c", "d"]).is_some());
    assert!(matchmaker.choose(&both(true), &[]).is_some());
    assert_eq!(matchmaker.arrange(&["a", "b"]), ["b", "a"]);
}
