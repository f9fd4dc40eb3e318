//! A check that passes, and how a failure is printed.

use super::findings::assert_passes;
use crate::harness::{NO_HURRY, TestDir, assert_contains};

#[test]
fn the_built_in_bots_pass_as_programs_too() {
    let dir = TestDir::new();
    for game in ["ants", "empire"] {
        assert_passes(&dir, game, "idle");
        assert_passes(&dir, game, &format!("run:botyard bot {game} greedy"));
        assert_passes(&dir, game, &format!("stdio:botyard bot {game} greedy --stdio"));
    }
    dir.write("bot.lua", dir.stdout("bot ao-effect champion"));
    assert_passes(&dir, "ao-effect", "bot.lua");
}

#[test]
fn a_failed_step_shows_the_bytes_and_the_cure() {
    let output =
        TestDir::new().run(&format!("check ants 'run:test_hive --fault garbage' {NO_HURRY}"));
    assert_eq!(output.code, Some(1));
    let parts = [
        "passed   answers a round\nFAILED   answers round after round\n    what  round 3: expected",
        "\n    sent  {\"action\":\"round\"",
        "\n    got   \\u{1b}[2Jnorth!",
        "\n    cure  The answer is",
    ];
    for part in parts {
        assert_contains(&output.stdout, part);
    }
}

#[test]
fn a_crash_shows_its_output_line_by_line_and_no_cure() {
    let dir = TestDir::new();
    dir.write("bot.sh", "read request; seq -f '  frame %g' 20 >&2; exit 3");
    let shown = dir.run("check ants 'stdio:sh bot.sh'").stdout;
    assert_contains(&shown, "what  round 1: `sh bot.sh` exited with status 3\n");
    assert_contains(&shown, "\n    log     frame 1\n    log     frame 2\n");
    assert!(shown.ends_with("frame 20\n"), "{shown}");
}
