//! What this machine does wrong is never a bot's failure, in a check or in a match.

use std::fs::File;

use rustix::process::{Pid, Resource, Rlimit, prlimit};

use crate::harness::{Gate, NO_HURRY, TestDir};

#[test]
fn a_program_that_this_machine_cannot_start_gives_no_result() {
    let dir = TestDir::new();
    dir.write_executable("busy.sh", "#!/bin/sh\n");
    // Linux does not start a file that is open for writing.
    let _writer = File::options().append(true).open(dir.path("busy.sh")).unwrap();
    for game in ["ants", "empire", "ao-effect"] {
        for bot in ["run:./busy.sh", "stdio:./busy.sh"] {
            dir.assert_fails(&format!("play {game} {bot} idle"), 1, "this machine");
            dir.assert_fails(&format!("check {game} {bot}"), 1, "this machine");
        }
    }
}

#[test]
fn running_out_of_file_descriptors_is_no_bots_loss() {
    let cases = [("ants", "cannot accept a connection"), ("empire", "cannot open a connection")];
    for (game, problem) in cases {
        let dir = TestDir::new();
        let mut gate = Gate::new(&dir);
        dir.write("bot.sh", gate.script(&format!("botyard bot {game} idle")));
        let play = dir.start(&format!("botyard play {game} 'run:sh bot.sh' idle {NO_HURRY}"));
        gate.wait_until_holding();
        let none_left = Rlimit { current: Some(3), maximum: Some(3) };
        prlimit(Some(Pid::from_child(&play.child)), Resource::Nofile, none_left).unwrap();
        gate.open();
        play.finish().assert_failed(1, &format!("this machine {problem}"));
    }
}
