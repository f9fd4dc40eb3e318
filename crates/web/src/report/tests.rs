//! What a report says about small tournaments.

use std::cmp::Reverse;
use std::fs;

use botyard_batch::tournament::{MatchRecord, Results, replay_name};
use botyard_batch::{Problem, ProblemKind};
use botyard_core::{PlayerResult, Status};
use tempfile::TempDir;

use super::{Links, Report, report};
use crate::Disclosure;
use crate::examples::{between, manifest, match_record};

/// The report for a folder that has the replays of matches 1 and 2.
fn report_with(links: Links, disclosure: Disclosure, results: &Results) -> Report {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("replays")).unwrap();
    for number in [1, 2] {
        fs::write(folder.path().join(replay_name(number)), "").unwrap();
    }
    report(results, folder.path(), links, disclosure)
}

fn page_for(disclosure: Disclosure, results: &Results) -> String {
    report_with(Links::Commands, disclosure, results).page
}

fn page_of(results: &Results) -> String {
    page_for(Disclosure::Everything, results)
}

fn results(format: &str, names: &[&str], records: &[MatchRecord]) -> Results {
    let mut results = Results::new(manifest(format, names));
    for record in records {
        results.add(record).unwrap();
    }
    results
}

/// Ben wins 5 : 2 from seat 0, and then draws with Ada from seat 1.
fn ben_beats_ada(format: &str) -> Results {
    let records = [match_record(1, [1, 0], [5, 2]), match_record(2, [0, 1], [3, 3])];
    results(format, &["Ada", "Ben"], &records)
}

fn section<'a>(page: &'a str, id: &str) -> &'a str {
    let (_, content) =
        between(page, &format!(r#"id="{id}""#), "</section>").split_once('>').unwrap();
    content
}

/// The texts between the tags, joined by spaces.
fn text(html: &str) -> String {
    let texts = html.split('<').map(|part| part.rsplit('>').next().unwrap().trim());
    Vec::from_iter(texts.filter(|text| !text.is_empty())).join(" ")
}

/// The text of each row of the table in a section.
fn rows(page: &str, id: &str) -> Vec<String> {
    let body = between(section(page, id), "<tbody>", "</tbody>");
    body.split_terminator("</tr>").map(text).collect()
}

#[test]
fn the_crosstable_has_each_rows_share_of_the_points_and_leads_to_the_pair() {
    let page = page_of(&ben_beats_ada("round-robin"));
    assert_eq!(rows(&page, "crosstable"), ["1 Ben 75", "2 Ada 25"]);
    let cell = r##"<td class="heat-3"><a href="#pair-0-1" title="1–1–0 against "##;
    assert!(section(&page, "crosstable").contains(cell));
}

#[test]
fn a_pairs_scores_stand_under_their_names_and_the_winners_value_comes_first() {
    let page = page_of(&ben_beats_ada("round-robin"));
    let heading = "Ada and Ben Ada was ahead in 0 matches, and Ben in 1. They were level in 1. \
        Match Score of Ada Score of Ben Outcome";
    assert!(text(section(&page, "pair-0-1")).starts_with(heading));
    let expected = [
        "match 1 2 seat 1 5 seat 0 Ben is ahead by food, 5 to 2",
        "match 2 3 seat 0 3 seat 1 Level",
    ];
    assert_eq!(rows(&page, "pair-0-1"), expected);
}

#[test]
fn results_are_counted_by_seat() {
    let page = page_of(&ben_beats_ada("round-robin"));
    let expected = ["All 1–1–0 0–1–1", "Ben 1–0–0 0–1–0", "Ada 0–1–0 0–0–1"];
    assert_eq!(rows(&page, "seats"), expected);
}

#[test]
fn only_a_match_with_a_replay_is_a_link() {
    let records = [match_record(2, [1, 0], [5, 2]), match_record(5, [0, 1], [3, 3])];
    let results = results("round-robin", &["Ada", "Ben"], &records);
    let report = report_with(Links::Pages, Disclosure::Public, &results);
    assert_eq!(Vec::from_iter(report.linked_matches), [2]);
    assert!(report.page.contains(r#"href="match-000002.html""#));
    assert!(rows(&report.page, "pair-0-1")[1].starts_with("match 5 (no replay)"));
}

#[test]
fn a_knockout_has_a_bracket_with_its_champion_and_a_round_robin_has_none() {
    let page = page_of(&ben_beats_ada("knockout"));
    assert_eq!(rows(&page, "bracket"), ["Ada 0.5 Ben 1.5 Ben"]);
    assert!(text(section(&page, "progress")).starts_with("Champion: Ben Over."));
    let exit = "It went out in round 1, at the table that Ben won.";
    assert!(text(section(&page, "bot-0")).contains(exit));

    assert!(!page_of(&ben_beats_ada("round-robin")).contains(r#"id="bracket""#));
}

#[test]
fn a_knockouts_tie_says_what_has_decided_it() {
    let records = [match_record(1, [0, 1], [3, 2]), match_record(2, [1, 0], [9, 1])];
    let page = page_of(&results("knockout", &["Ada", "Ben"], &records));
    let card = "Ada 1 Ben 1 Level on points. Ben won by total score, 11 to 4. Ben";
    assert_eq!(rows(&page, "bracket"), [card]);
    let note = "In round 1, Ben was level with Ada on points, and won by total score, 11 to 4.";
    assert!(text(section(&page, "standings")).ends_with(note));
}

/// Plays a knockout to its end. In each match, the bot that was named first wins.
fn play_knockout(bots: usize, seats: usize, fewest_seats: usize) -> Results {
    let names = Vec::from_iter((0..bots).map(|bot| format!("b{bot}")));
    let mut manifest = manifest("knockout", &Vec::from_iter(names.iter().map(String::as_str)));
    manifest.config.seats = seats;
    manifest.config.fewest_seats = fewest_seats;
    let mut results = Results::new(manifest);
    let mut record = match_record(1, [0, 1], [0, 0]);
    let player = record.result.players[0].clone();
    while let Some(round) = results.schedule().unfinished_round() {
        assert!(section(&page_of(&results), "bracket").contains("not yet known"));
        for fixture in round.fixtures() {
            let ranks = botyard_core::ranks(&Vec::from_iter(fixture.bots.iter().map(Reverse)));
            let seated = |(seat, rank)| PlayerResult { seat, rank, ..player.clone() };
            record.result.players = ranks.into_iter().enumerate().map(seated).collect();
            record.replies.resize(fixture.bots.len(), Default::default());
            record.number = fixture.number;
            record.round = round.number;
            record.bots = fixture.bots;
            results.add(&record).unwrap();
        }
    }
    results
}

#[test]
fn a_bracket_of_any_size_has_each_table_once() {
    for (seats, fewest_seats) in [(2, 2), (3, 2), (3, 3), (4, 3), (4, 4)] {
        for bots in (seats..20).chain([33]) {
            let results = play_knockout(bots, seats, fewest_seats);
            let page = page_of(&results);
            let bracket = section(&page, "bracket");
            let rounds = results.schedule().rounds();
            let tables: usize = rounds.iter().map(|round| round.tables.len()).sum();
            let cards = bracket.matches(r#"<a class="table""#).count()
                + bracket.matches("table bye").count();
            assert_eq!(cards, tables, "{bots} bots, {fewest_seats} to {seats} at a table");
            assert_eq!(text(between(bracket, r#"champion">"#, "</div>")), "b0");
        }
    }
}

#[test]
fn a_loser_that_fills_a_final_is_named_as_such() {
    let page = page_of(&play_knockout(6, 3, 3));
    let note = "b2 fills the table as the best loser of round 1.";
    assert!(text(section(&page, "bracket")).contains(note));
}

#[test]
fn an_unfinished_tournament_says_how_far_it_has_come_and_names_no_winner() {
    let results = results("round-robin", &["Ada", "Ben", "Cy"], &[match_record(1, [0, 1], [1, 0])]);
    let progress = text(section(&page_of(&results), "progress"));
    assert!(progress.starts_with("Interrupted. Matches played: 1 of 6."), "{progress}");
}

#[test]
fn a_bot_that_could_not_play_has_its_reason_and_no_row_in_the_crosstable() {
    let mut manifest = manifest("round-robin", &["Ada", "Ben", "Cy"]);
    manifest.entrants[2].withdrawn = Some("it does not compile".to_owned());
    let page = page_of(&Results::new(manifest));
    assert_eq!(text(section(&page, "bot-2")), "Cy could not play idle it does not compile");
    assert_eq!(rows(&page, "crosstable"), ["1 Ada", "2 Ben"]);
}

#[test]
fn a_problem_of_many_matches_is_quoted_once_and_not_to_the_public() {
    let mut records = [2, 1].map(|number| match_record(number, [0, 1], [0, 1]));
    for record in &mut records {
        let text = format!("round {}: SECRET", record.number);
        record.problems.push(Problem { seat: 0, kind: ProblemKind::Late, text, key: 7 });
        record.result.players[0].errors = 3;
    }
    let results = results("round-robin", &["Ada", "Ben"], &records);
    let problem = "It lost 2 matches by food, first in match 1 . \
        Replied too late in 2 of 2 matches. match 1 : round 1: SECRET It made 6 errors in all.";
    assert!(text(section(&page_of(&results), "bot-0")).contains(problem));
    let public = page_for(Disclosure::Public, &results);
    assert!(text(section(&public, "bot-0")).contains("match 1 . It made 6 errors in all."));
    assert!(!public.contains("SECRET") && !public.contains("too late"));
}

#[test]
fn a_record_of_the_first_release_has_its_sentence_quoted_as_text() {
    let mut record = match_record(1, [0, 1], [0, 1]);
    record.result.players[0].status = Status::Crashed;
    record.result.players[0].detail = Some("<img> crashed".to_owned());
    let page = page_of(&results("knockout", &["<img>", "Ben"], &[record]));
    assert!(!page.contains("<img>"));
    assert!(text(section(&page, "bot-0")).contains("match 1 : &lt;img&gt; crashed"));
}
