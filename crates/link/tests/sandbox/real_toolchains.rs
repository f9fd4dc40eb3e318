//! The toolchains that are really installed.

use botyard_link::sandbox::{Limits, Size};

use crate::machine::{Machine, assert_contains, success};

#[test]
#[ignore = "needs bubblewrap and Python"]
fn python_has_a_user_its_libraries_and_all_its_names() {
    let code =
        "import getpass, os, pwd, ant; print(getpass.getuser(), pwd.getpwuid(os.getuid())[0])";
    for mut machine in Machine::with_real_toolchains() {
        machine.write("libraries/ant.py", "");
        machine.set("LIBRARIES", "@/libraries");
        for name in ["python3", "python", "py"] {
            machine.assert_prints(&format!("{name} -c '{code}'"), "bot bot");
        }
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn node_has_a_user() {
    for machine in Machine::with_real_toolchains() {
        let output = machine.start("copy", &["node", "-p", "os.userInfo().username"]);
        assert_eq!(output, success("bot"));
    }
}

#[test]
#[ignore = "needs bubblewrap and Java"]
fn javas_heap_fits_in_max_memory() {
    for mut machine in Machine::with_real_toolchains() {
        machine.limit(Limits { max_memory: Size(500 << 20), ..Limits::default() });
        let output = machine.start("copy", &["java", "-XshowSettings:vm", "-version"]);
        assert_contains(&output, ": 300.00M");
    }
}

#[test]
#[ignore = "needs bubblewrap and Maven"]
fn maven_starts() {
    for machine in Machine::with_real_toolchains() {
        let script = "mvn --offline --version 2>&1 | grep -o 'Apache Maven'";
        machine.assert_prints(script, "Apache Maven");
    }
}
