//! What this machine does wrong is never a bot's failure, in a check or in a match.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;

use rustix::process::{Pid, Resource, Rlimit, prlimit};

use crate::yard::{Yard, assert_contains};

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
fn running_out_of_file_descriptors_is_no_bots_loss() {
    let cases = [("ants", "cannot accept a connection"), ("empire", "cannot open a connection")];
    for (game, problem) in cases {
        let yard = Yard::new();
        let wait = "echo started; until [ -e go ]; do sleep 0.05; done";
        yard.write("bot.sh", format!("{wait}; exec botyard bot {game} idle"));
        let mut running = yard
            .start(&format!("botyard play {game} 'run:sh bot.sh' idle --set startup=3s --logs"));
        running.wait_for("started");
        let none_left = Rlimit { current: Some(3), maximum: Some(3) };
        prlimit(Some(Pid::from_child(&running.child)), Resource::Nofile, none_left).unwrap();
        yard.write("go", "");
        let outcome = running.finish();
        assert_contains(&outcome.stderr, &format!("this machine {problem}"));
        assert_eq!((outcome.code, &*outcome.stdout), (Some(1), ""));
    }
}
