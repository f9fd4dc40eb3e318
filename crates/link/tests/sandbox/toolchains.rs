//! Each way to lay out a toolchain, with shell scripts in the place of its programs.

use std::fs;

use crate::machine::{Machine, success};

/// Lays out a toolchain, and checks that `command` finds its library, also when a script runs it.
#[track_caller]
fn assert_works(command: &str, lay_out: impl Fn(&mut Machine)) {
    for mut machine in Machine::for_each_user() {
        lay_out(&mut machine);
        assert_eq!(machine.start("copy", &[command]), success("it works"));
        machine.assert_prints(command, "it works");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_command_may_be_a_link_inside_its_toolchain_as_under_nvm() {
    assert_works("npm", |machine| {
        let node = "home/.nvm/versions/node/v22";
        machine.write_tool(&format!("{node}/lib/node_modules/npm/bin/cli.js"), "../lib/npm.js");
        machine.link(&format!("{node}/bin/npm"), "../lib/node_modules/npm/bin/cli.js");
        machine.add_to_path(&format!("{node}/bin"));
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn rustups_commands_find_their_toolchains() {
    assert_works("cargo-clippy", |machine| {
        machine.write_program("home/.cargo/bin/rustup", "#!/bin/sh\ncat \"$RUSTUP_HOME/stable\"");
        machine.write("home/.rustup/stable", "it works");
        machine.link("home/.cargo/bin/rustc", "rustup");
        machine.link("home/.cargo/bin/cargo-clippy", "rustup");
        machine.add_to_path("home/.cargo/bin");
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_program_deep_in_a_conda_environment_has_all_of_it() {
    assert_works("java", |machine| {
        machine.write("conda/conda-meta/history", "");
        machine.write_tool("conda/lib/jvm/bin/java", "../../libz.so");
        machine.link("conda/bin/java", "../lib/jvm/bin/java");
        machine.add_to_path("conda/lib/jvm/bin");
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_versioned_link_may_lead_through_a_linked_folder_as_under_uv() {
    assert_works("python3.13", |machine| {
        let pythons = "home/.local/share/uv/python";
        machine.write_tool(&format!("{pythons}/3.13.1/bin/python3.13"), "../lib/os.py");
        machine.link(&format!("{pythons}/3.13"), "3.13.1");
        machine.link("home/.local/bin/python3.13", &format!("@/{pythons}/3.13/bin/python3.13"));
        machine.add_to_path("home/.local/bin");
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_folder_on_path_may_be_a_link_as_under_sdkman() {
    assert_works("gradle", |machine| {
        machine.write_tool("home/.sdkman/gradle/9.0/bin/gradle", "../lib/gradle.jar");
        machine.link("home/.sdkman/gradle/current", "@/home/.sdkman/gradle/9.0");
        machine.add_to_path("home/.sdkman/gradle/current/bin");
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_folder_on_path_may_be_named_by_a_detour() {
    assert_works("go", |machine| {
        machine.write_tool("go/bin/go", "../pkg/tool/compile");
        machine.write("scripts/activate", "");
        machine.add_to_path("scripts/../go/bin");
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_version_managers_shim_reaches_its_versions() {
    assert_works("ruby", |machine| {
        machine.write_tool("home/.rbenv/shims/ruby", "../versions/3.4/ruby");
        machine.add_to_path("home/.rbenv/shims");
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_wrapper_script_reaches_the_program_that_it_starts() {
    assert_works("javac", |machine| {
        machine.write_tool("jdk/bin/javac", "../lib/modules");
        machine.write_program("home/bin/javac", "#!/bin/sh\nexec '@/jdk/bin/javac'");
        machine.add_to_path("home/bin");
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn dotnet_works_outside_usr_and_its_programs_find_it() {
    assert_works("dotnet", |machine| {
        let script = "#!/bin/sh\ncat \"$DOTNET_ROOT/host/fxr/library\"";
        machine.write_program("home/.dotnet/dotnet", script);
        machine.write("home/.dotnet/host/fxr/library", "it works");
        machine.link("home/bin/dotnet", "../.dotnet/dotnet");
        machine.add_to_path("home/bin");
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_toolchain_may_be_installed_into_dot_local() {
    assert_works("python3", |machine| {
        machine.write_tool("home/.local/bin/python3", "../lib/python3.13/os.py");
        machine.add_to_path("home/.local/bin");
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_virtual_environment_has_the_python_that_it_was_copied_from() {
    assert_works("python", |machine| {
        machine.write_tool("base/bin/python3", "../lib/os.py");
        machine.write_program("venv/bin/python", "#!/bin/sh\ncat '@/base/lib/os.py'");
        machine.write("venv/pyvenv.cfg", "home = @/base/bin\n");
        machine.add_to_path("venv/bin");
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_command_may_name_a_virtual_environment_and_a_script() {
    for machine in Machine::for_each_user() {
        machine.link("bot/.venv/bin/python", "/bin/sh");
        machine.write("bot/.venv/pyvenv.cfg", "home = /usr/bin\n");
        machine.write("bot/.venv/lib/package", "it works");
        machine.write("bot/main.py", "cat .venv/lib/package");
        assert_eq!(machine.start("script", &[".venv/bin/python", "main.py"]), success("it works"));
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn variables_that_name_a_toolchains_folders_still_lead_there() {
    for mut machine in Machine::for_each_user() {
        machine.write_tool("jdk/bin/java", "../lib/modules");
        machine.write("home/libraries/own.so", "");
        machine.write_program("cross/x86_64-cc", "#!/bin/sh\necho it works");
        machine.add_to_path("cross");
        machine.set("CC", "x86_64-cc -O2");
        machine.set("JAVA_HOME", "@/jdk");
        machine.set("LD_LIBRARY_PATH", "@/home/libraries:@/jdk/lib");
        machine.assert_prints("$CC", "it works");
        machine.assert_prints("\"$JAVA_HOME/bin/java\"", "it works");
        machine.assert_prints("cat \"$LD_LIBRARY_PATH/modules\"", "it works");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_toolchain_in_usr_src_is_shown_without_its_neighbours() {
    for mut machine in Machine::for_each_user() {
        machine.write_tool("src/node/bin/node", "../lib/library");
        machine.write("src/app/data", "secret");
        machine.change_mounts(&["--bind", "@/src", "/usr/src"]);
        machine.add_to_path("/usr/src/node/bin");
        machine.assert_prints("ls /usr/src; node", "node\nit works");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn etc_has_what_fedoras_java_and_debians_maven_need_and_no_more() {
    for mut machine in Machine::for_each_user() {
        machine.write("etc/crypto-policies/back-ends/java.config", "policy\n");
        machine.write("etc/java/java-21-openjdk/java.security", "security\n");
        machine.write("etc/maven/m2.conf", "maven\n");
        for private in ["maven/settings.xml", "ssl/private/key", "hosts.equiv", "phpmyadmin/db"] {
            machine.write(&format!("etc/{private}"), "secret\n");
        }
        machine.change_mounts(&["--bind", "@/etc", "/etc"]);
        let script = "cd /etc; cat crypto*/*/* java/*/* maven/*";
        machine.assert_prints(script, "policy\nsecurity\nmaven");
        machine.assert_prints("echo $(ls /etc)", "crypto-policies group java maven passwd");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_user_has_a_name_and_is_the_only_one() {
    for machine in Machine::for_each_user() {
        machine.assert_prints("echo $(id -un) $(id -gn) $USER $LOGNAME", "bot bot bot bot");
        machine.assert_prints("cut -d : -f 1,6 /etc/passwd", "bot:/tmp");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_loop_of_links_or_of_scripts_on_path_does_no_harm() {
    for mut machine in Machine::for_each_user() {
        machine.link("tools/node", "node");
        machine.write_program("tools/java", "#!/bin/sh\nexec '@/tools/javac'");
        machine.write_program("tools/javac", "#!/bin/sh\nexec '@/tools/java'");
        fs::create_dir(machine.path("tools/go")).unwrap();
        machine.add_to_path("tools");
        machine.assert_prints("ls '@/tools'", "java\njavac");
    }
}
