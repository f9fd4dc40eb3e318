//! What lies near a toolchain and must stay out of the sandbox.

use std::os::unix::fs::symlink;

use botyard_link::sandbox;

use crate::machine::Machine;

/// Checks that `command` works, and that no file in the sandbox holds what `secrets` hold.
#[track_caller]
fn assert_hides(machine: &Machine, command: &str, secrets: &[&str]) {
    for secret in secrets {
        machine.write(secret, "canary");
    }
    machine.assert_prints(&format!("grep -rl canary '@/' || {command}"), "it works");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_home_that_holds_a_toolchain_stays_hidden() {
    for mut machine in Machine::for_each_user() {
        machine.write_tool("home/bin/node", "../lib/node_modules/library");
        machine.write_tool("home/.local/bin/ruby", "../lib/ruby/library");
        machine.write_tool("home/shims/lua", "../lib/lua/library");
        for folder in ["home/bin", "home/.local/bin", "home/shims"] {
            machine.add_to_path(folder);
        }
        let secrets = [
            "home/.ssh/key",
            "home/bin/backup",
            "home/lib/nodes.txt",
            "home/.local/lib/mine",
            "home/.local/share/keyrings/login",
        ];
        assert_hides(&machine, "node", &secrets);
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_project_that_links_to_a_toolchain_stays_hidden() {
    for mut machine in Machine::for_each_user() {
        machine.write_tool("node/bin/node", "../lib/library");
        machine.link("project/bin/node", "@/node/bin/node");
        machine.add_to_path("project/bin");
        assert_hides(&machine, "node", &["project/lib/code", "project/.env"]);
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_project_that_is_its_own_virtual_environment_stays_hidden() {
    for mut machine in Machine::for_each_user() {
        machine.write_tool("project/bin/python", "../lib/package");
        machine.write("project/pyvenv.cfg", "home = /usr/bin\n");
        machine.add_to_path("project/bin");
        assert_hides(&machine, "python", &["project/submissions/ada.py", "project/.env"]);
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn cargos_credentials_stay_hidden() {
    for mut machine in Machine::for_each_user() {
        machine.write_program("home/.cargo/bin/rustup", "#!/bin/sh\necho it works");
        machine.link("home/.cargo/bin/cargo", "rustup");
        machine.add_to_path("home/.cargo/bin");
        assert_hides(&machine, "cargo", &["home/.cargo/credentials.toml", "home/.cargo/lib/x"]);
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn logins_inside_an_installation_stay_hidden() {
    for mut machine in Machine::for_each_user() {
        machine.write_tool("tools/bin/mvn", "../lib/maven.jar");
        machine.add_to_path("tools/bin");
        let secrets = [
            "tools/conf/settings.xml",
            "tools/etc/npmrc",
            "tools/pip.conf",
            "tools/.condarc",
            "tools/conda-meta/state",
            "tools/.git/config",
        ];
        assert_hides(&machine, "mvn", &secrets);
    }
}

/// A sandbox shows the installation around each link that it follows.
#[test]
fn a_stranger_may_not_name_a_program_through_a_private_link() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("sh");
    symlink("/bin/sh", &link).unwrap();
    assert!(sandbox::offers("/bin/sh"));
    assert!(!sandbox::offers(link.to_str().unwrap()));
}
