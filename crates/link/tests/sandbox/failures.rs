//! A failure of the sandbox is the machine's, and a failure of the program is the bot's.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::machine::{Machine, VIEWS, assert_contains};

#[test]
#[ignore = "needs bubblewrap"]
fn a_masked_proc_is_the_machines_failure() {
    let mut machine = Machine::ordinary();
    // Containers hide parts of `/proc` like this, and the kernel then allows no new one.
    machine.change_mounts(&["--ro-bind", "/dev/null", "/proc/uptime"]);
    let output = machine.run("copy", "true");
    assert_contains(&output, "mount proc");
    assert_contains(&output, "MachineFailed");
}

#[test]
fn a_bubblewrap_that_is_too_old_is_the_machines_failure() {
    for mut machine in Machine::for_each_user() {
        machine.write_program("old/bwrap", "#!/bin/sh\necho bwrap: Unknown option --size; exit 1");
        machine.add_to_path("old");
        assert_contains(&machine.run("layer", "true"), "--size\nMachineFailed");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_view_that_cannot_be_made_is_the_machines_failure() {
    let machine = Machine::ordinary();
    machine.write("bot/notes", "");
    fs::set_permissions(machine.path("bot/notes"), Permissions::from_mode(0o000)).unwrap();
    assert_contains(&machine.run("copy", "true"), "MachineFailed(\"cannot copy the bot's files");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_toolchain_that_is_missing_or_cannot_be_started_is_the_machines_failure() {
    for mut machine in Machine::for_each_user() {
        machine.write("tools/node0.2", "");
        machine.add_to_path("tools");
        assert_contains(
            &machine.start("copy", &["node0.1"]),
            "MachineFailed(\"it is not installed",
        );
        assert_contains(&machine.start("copy", &["node0.2"]), "MachineFailed(\"Permission denied");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_programs_own_failure_is_the_bots() {
    for machine in Machine::for_each_user() {
        for view in VIEWS {
            assert_eq!(machine.run(view, "exit 1"), "Exited(1)");
            assert_eq!(machine.run(view, "kill -9 $$"), "Killed(9)");
            assert_contains(&machine.start(view, &["./missing"]), "NotStarted");
        }
    }
}
