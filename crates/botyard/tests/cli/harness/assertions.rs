//! Assertions on text and on the result of a match.

use super::json::Json;

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

/// Checks a player's status, and that its detail holds `reason`.
#[track_caller]
pub fn assert_status(result: &Json, seat: usize, status: &str, reason: &str) {
    let player = &result["players"][seat];
    assert_eq!(player["status"], status, "{result}");
    assert_contains(player["detail"].text(), reason);
}

/// Checks that a player finished the match without an error.
#[track_caller]
pub fn assert_flawless(result: &Json, seat: usize) {
    let player = &result["players"][seat];
    assert_eq!(player["status"], "finished", "{result}");
    assert_eq!(player["errors"], 0, "{result}");
}
