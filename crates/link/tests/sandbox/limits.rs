//! What a program may use, and which rights it has.

use botyard_link::sandbox::{Limits, Size};

use crate::machine::{Machine, VIEWS, success};

#[test]
#[ignore = "needs bubblewrap and Perl"]
fn memory_that_is_used_counts() {
    for mut machine in Machine::for_each_user() {
        machine.limit(Limits { max_memory: Size(50_000_000), ..Limits::default() });
        for view in VIEWS {
            let output = machine.start(view, &["perl", "-e", "$a = 'x'; $a x= 1e8; sleep 60"]);
            assert_eq!(output, "OverBudget(\"max_memory, 50.0 MB\")");
        }
    }
}

/// Bun reserves gigabytes when it starts.
#[test]
#[ignore = "needs bubblewrap and Perl"]
fn memory_that_is_only_reserved_does_not_count() {
    // `read` makes room for as much as it is asked for, and touches only what it gets.
    let script = "sysread STDIN, $room, 1e9; select undef, undef, undef, 0.1; print 'reserved'";
    for mut machine in Machine::for_each_user() {
        machine.limit(Limits { max_memory: Size(50_000_000), ..Limits::default() });
        assert_eq!(machine.start("copy", &["perl", "-e", script]), success("reserved"));
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_program_keeps_none_of_the_rights_that_made_its_view() {
    let script =
        "grep -E '^Cap(Inh|Prm|Eff|Amb)' /proc/self/status /proc/1/status | cut -f 2 | uniq";
    for machine in Machine::for_each_user() {
        for view in VIEWS {
            assert_eq!(machine.run(view, script), success("0000000000000000"));
            assert_eq!(machine.run(view, "test $(id -u) != 0"), success(""));
        }
    }
}
