//! What this machine does wrong is never a bot's failure, in a check or in a match.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::yard::{Yard, assert_flawless};

#[test]
fn a_program_that_this_machine_cannot_start_gives_no_result() {
    let yard = Yard::new();
    yard.write("busy.sh", "#!/bin/sh\n");
    fs::set_permissions(yard.path("busy.sh"), Permissions::from_mode(0o755)).unwrap();
    // Linux does not start a file that is open for writing.
    let _writer = File::options().append(true).open(yard.path("busy.sh")).unwrap();
    for game in ["ants", "empire", "ao-effect"] {
        for bot in ["run:./busy.sh", "stdio:./busy.sh"] {
            yard.assert_fails(&format!("play {game} {bot} idle"), 1, "this machine");
            yard.assert_fails(&format!("check {game} {bot}"), 1, "this machine");
        }
    }
}

#[test]
fn running_out_of_file_descriptors_at_any_point_is_no_bots_loss() {
    let yard = Yard::new();
    for (game, program) in [("ants", "test_hive"), ("empire", "test_player")] {
        // The bots take the usual limit back, so that only Botyard runs short.
        yard.write("bot.sh", format!("ulimit -S -n 256; exec {program}"));
        let bots = "'run:sh bot.sh' 'run:sh bot.sh'";
        let play = format!("botyard play {game} {bots} --set rounds=3 --set startup=2s --json");
        let mut errors = 0;
        let result = (12..100).find_map(|limit| {
            yard.write("play.sh", format!("ulimit -S -n {limit}; exec {play}"));
            let outcome = yard.start("sh play.sh").finish();
            errors += usize::from(outcome.stdout.is_empty());
            serde_json::from_str(&outcome.stdout).ok()
        });
        let result: serde_json::Value = result.expect("a hundred descriptors are enough");
        assert!(errors > 0, "the lowest limit was not low enough");
        assert_flawless(&result, 0);
        assert_eq!(result["players"][1]["status"], "finished", "{result}");
    }
}
