//! What a report says about small tournaments.

use botyard_batch::tournament::{MatchRecord, Results};
use botyard_core::Status;

use super::{Links, report};
use crate::Disclosure;
use crate::examples::{between, manifest, match_record};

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
    between(page, &format!(r#"id="{id}">"#), "</section>")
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
    let page = report(&ben_beats_ada("round-robin"), Links::Viewer, Disclosure::Everything);
    assert_eq!(rows(&page, "crosstable"), ["1 Ben 75", "2 Ada 25"]);
    let cell = r##"<td class="heat-3"><a href="#pair-0-1" title="1–1–0 against Ada">"##;
    assert!(section(&page, "crosstable").contains(cell));
}

#[test]
fn a_pairs_matches_are_told_from_the_first_entrants_side() {
    let page = report(&ben_beats_ada("round-robin"), Links::Viewer, Disclosure::Everything);
    assert_eq!(text(between(section(&page, "pair-0-1"), "<h2>", "</h2>")), "Ada and Ben 0–1–1");
    let expected = ["match 1 Ben 2 : 5 1 and 0 food 2 : 5", "match 2 draw 3 : 3 0 and 1"];
    assert_eq!(rows(&page, "pair-0-1"), expected);
}

#[test]
fn results_are_counted_by_seat() {
    let page = report(&ben_beats_ada("round-robin"), Links::Viewer, Disclosure::Everything);
    let expected = ["All 1–1–0 0–1–1", "Ben 1–0–0 0–1–0", "Ada 0–1–0 0–0–1"];
    assert_eq!(rows(&page, "seats"), expected);
}

#[test]
fn a_match_links_to_the_viewer_or_to_its_file() {
    let results = ben_beats_ada("round-robin");
    assert!(
        report(&results, Links::Viewer, Disclosure::Everything).contains(r#"href="matches/2/""#)
    );
    assert!(
        report(&results, Links::Files, Disclosure::Everything)
            .contains(r#"href="replays/match-000002.replay""#)
    );
}

#[test]
fn a_knockout_has_a_bracket_with_its_winners_and_a_round_robin_has_none() {
    let page = report(&ben_beats_ada("knockout"), Links::Viewer, Disclosure::Everything);
    let bracket = section(&page, "bracket");
    assert_eq!(text(bracket), "Bracket points Round 1 Ada 0.5 Ben 1.5");
    assert!(bracket.contains(r#"<span class="won">Ben<"#));
    assert!(!bracket.contains(r#"<span class="won">Ada<"#));

    let page = report(&ben_beats_ada("round-robin"), Links::Viewer, Disclosure::Everything);
    assert!(!page.contains(r#"id="bracket""#));
}

#[test]
fn a_knockouts_tie_says_what_has_decided_it() {
    let records = [match_record(1, [0, 1], [3, 2]), match_record(2, [1, 0], [9, 1])];
    let page = report(
        &results("knockout", &["Ada", "Ben"], &records),
        Links::Viewer,
        Disclosure::Everything,
    );
    assert!(text(section(&page, "bracket")).ends_with("Ada 1 Ben 1 won by total score"));
    let note = "In round 1, Ben was level with Ada on points, and won by total score, 11 to 4.";
    assert!(text(section(&page, "standings")).ends_with(note));
}

#[test]
fn an_unfinished_tournament_says_how_many_matches_are_left() {
    let results = results("round-robin", &["Ada", "Ben", "Cy"], &[match_record(1, [0, 1], [1, 0])]);
    assert!(
        report(&results, Links::Viewer, Disclosure::Everything)
            .contains("Matches still to play: 5")
    );
}

#[test]
fn a_bot_that_could_not_play_has_its_reason_and_no_row_in_the_crosstable() {
    let mut manifest = manifest("round-robin", &["Ada", "Ben", "Cy"]);
    manifest.entrants[2].withdrawn = Some("it does not compile".to_owned());
    let page = report(&Results::new(manifest), Links::Viewer, Disclosure::Everything);
    assert!(text(section(&page, "standings")).ends_with("Cy could not play it does not compile"));
    assert_eq!(rows(&page, "crosstable"), ["1 Ada", "2 Ben"]);
}

#[test]
fn names_and_problems_stay_text() {
    let mut record = match_record(1, [0, 1], [0, 1]);
    record.result.players[0].status = Status::Crashed;
    record.result.players[0].detail = Some("<img> crashed".to_owned());
    let page = report(
        &results("knockout", &["<img>", "Ben"], &[record]),
        Links::Viewer,
        Disclosure::Everything,
    );
    assert!(!page.contains("<img>"));
    let problem = "What first went wrong for &lt;img&gt; match 1 : &lt;img&gt; crashed";
    assert!(text(section(&page, "conduct")).ends_with(problem));
}
