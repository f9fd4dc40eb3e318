//! A bot's writable view of its folder.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use botyard_link::sandbox::{Limits, Size};
use botyard_link::tree;

use crate::machine::{Machine, VIEWS, assert_contains, success};

const MODEL_BYTES: usize = 8_000_000;

fn add_files(machine: &Machine) {
    machine.write("bot/notes", "old\n");
    machine.write("bot/engine", "#!/bin/sh\necho engine\n");
    machine.write("bot/data/deep/table", "table\n");
    fs::write(machine.path("bot/model"), vec![1; MODEL_BYTES]).unwrap();
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_bot_may_change_its_files_and_the_original_stays_as_it_is() {
    let script = "
        cat notes; echo new > notes; cat notes
        mkdir -p logs/today; echo log > logs/today/debug.txt; mv logs kept; cat kept/today/*
        mv data moved; cat moved/deep/table; rm -r moved; mkdir data; ls data
        chmod +x engine; touch -d 2001-01-01 engine; ./engine; rm engine
        echo >> model; mv model weights; wc -c < weights
        echo $(ls)";
    let expected = success("old\nnew\nlog\ntable\nengine\n8000001\ndata kept notes weights");
    for machine in Machine::for_each_user() {
        add_files(&machine);
        // Each run starts from the files that the one before has changed in its view.
        for view in [VIEWS, VIEWS].concat() {
            assert_eq!(machine.run(view, script), expected);
        }
        assert_eq!(fs::read_dir(machine.path("bot")).unwrap().count(), 4);
        assert_eq!(fs::read(machine.path("bot/model")).unwrap().len(), MODEL_BYTES);
        assert_contains(&machine.run("layer", "echo > /sources/notes"), "Read-only file system");
    }
}

#[test]
#[ignore = "needs bubblewrap and Linux 5.11"]
fn a_layer_copies_a_large_file_only_when_it_is_written_to() {
    let script = "
        megabytes() { echo $(($(df -k --output=used . | tail -1) / 1000)); }
        cat model > /dev/null; echo > debug.txt; megabytes
        echo >> model; megabytes";
    for machine in Machine::for_each_user() {
        add_files(&machine);
        assert_eq!(machine.run("layer", script), success("0\n7"));
        assert_eq!(machine.run("copy", script), success("7\n7"));
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn packages_in_a_layer_can_be_written_to() {
    for machine in Machine::for_each_user() {
        machine.write("sources/node_modules/left-pad/index.js", "old\n");
        tree::copy(&machine.path("sources"), &machine.path("bot")).unwrap();
        let script = "cd node_modules; mkdir .cache; echo new >> left-pad/index.js; cat */*";
        assert_eq!(machine.run("layer", script), success("old\nnew"));
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_folder_that_only_its_owner_can_read_has_a_view() {
    for machine in Machine::for_each_user() {
        machine.write("bot/notes", "mine");
        for path in ["bot/notes", "bot"] {
            fs::set_permissions(machine.path(path), fs::Permissions::from_mode(0o700)).unwrap();
        }
        for view in VIEWS {
            assert_eq!(machine.run(view, "cat notes"), success("mine"));
        }
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_view_of_another_users_files_is_writable() {
    // If root runs the test, the bot's folder stays root's.
    let machine = Machine::ordinary();
    machine.give_files_to_user();
    fs::remove_dir(machine.path("bot")).unwrap();
    machine.write("bot/notes", "old\n");
    let output = machine.start_as_it_is("layer", &["sh", "-ec", "echo new >> notes; cat notes"]);
    assert_eq!(output, success("old\nnew"));
}

#[test]
#[ignore = "needs bubblewrap"]
fn where_no_overlay_can_be_mounted_the_view_is_a_copy() {
    for mut machine in Machine::for_each_user() {
        // As under AppArmor, the sandbox does not get the right to mount.
        let without_right = r#"#!/bin/bash
            words=("$@")
            exec /usr/bin/bwrap "${words[@]/#CAP_SYS_ADMIN/CAP_FOWNER}""#;
        machine.write_program("strict/bwrap", without_right);
        machine.add_to_path("strict");
        machine.write("bot/work/notes", "old\n");
        let script = "echo new >> work/notes; cat work/notes; ls; stat -f -c %T .";
        assert_eq!(machine.run("layer", script), success("old\nnew\nwork\ntmpfs"));
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn max_disk_is_the_room_beside_the_bots_files() {
    for mut machine in Machine::for_each_user() {
        add_files(&machine);
        machine.limit(Limits { max_disk: Size(2_000_000), ..Limits::default() });
        for view in VIEWS {
            let fits = "echo >> model; head -c 1900000 /dev/zero > log";
            assert_eq!(machine.run(view, fits), success(""));
            let overflows = "echo >> model; head -c 2500000 /dev/zero > log";
            assert_contains(&machine.run(view, overflows), "No space left on device");
        }
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_view_can_be_collected_after_its_sandbox_has_ended() {
    for view in VIEWS {
        for mut machine in Machine::for_each_user() {
            machine.write("bot/source", "text");
            fs::create_dir(machine.path("built")).unwrap();
            machine.set("COLLECT", "@/built");
            assert_eq!(machine.run(view, "umask 077; cp source made; rm source"), success(""));
            assert_eq!(fs::read_to_string(machine.path("built/made")).unwrap(), "text");
            assert!(!machine.path("built/source").exists());
        }
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_script_without_a_folder_may_write_beside_itself() {
    for machine in Machine::for_each_user() {
        machine.write("bot/ada/other", "");
        machine.write("bot/ada/main.sh", "echo > debug.txt; echo > ada/debug.txt; echo * ada/*");
        let output = machine.start("script", &["sh", "-e", "ada/main.sh"]);
        assert_eq!(output, success("ada debug.txt ada/debug.txt ada/main.sh"));
        assert!(!machine.path("bot/debug.txt").exists());
        assert!(!machine.path("bot/ada/debug.txt").exists());
    }
}
