//! `requirements.txt`, with a folder of the test's own in place of the package index.

use super::bots::{SHORT, assert_all_played_cleanly, standing_of};
use crate::harness::{
    ClosedPort, CommandOutput, NO_HURRY, TestDir, assert_contains, assert_flawless, python_hive,
    run_to_end, zip,
};

/// A folder whose `index` has two wheels of `antlib`, and `unbuilt` as source only.
fn dir_with_index() -> TestDir {
    let dir = TestDir::new();
    for version in ["1.0", "2.0"] {
        let info = format!("antlib-{version}.dist-info");
        let metadata = format!("Metadata-Version: 2.1\nName: antlib\nVersion: {version}\n");
        let tags = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n";
        let wheel = zip::<&str>(&[
            ("antlib.py", &format!("VERSION = '{version}'")),
            (&format!("{info}/METADATA"), &metadata),
            (&format!("{info}/WHEEL"), tags),
            (&format!("{info}/RECORD"), ""),
        ]);
        dir.write(&format!("index/antlib-{version}-py3-none-any.whl"), wheel);
    }
    let setup = format!("open({:?}, 'w')", dir.path("setup has run"));
    dir.write("index/unbuilt-1.0.zip", zip(&[("unbuilt-1.0/setup.py", &setup)]));
    dir
}

/// Writes a hive that crashes unless it gets this version of `antlib`.
fn write_bot(dir: &TestDir, folder: &str, requirements: &str, version: &str) {
    dir.write(&format!("{folder}/requirements.txt"), requirements);
    let setup = format!("import antlib; assert antlib.VERSION == '{version}'");
    dir.write(&format!("{folder}/main.py"), python_hive(&setup));
}

fn file_url(dir: &TestDir, name: &str) -> String {
    format!("file://{}", dir.path(name).display()).replace(' ', "%20")
}

/// Runs `botyard` with a pip that knows only the folder `index`.
fn run(dir: &TestDir, arguments: &str) -> CommandOutput {
    let mut command = dir.command(&format!("botyard {arguments}"));
    command.env("PIP_NO_INDEX", "1");
    command.env("PIP_FIND_LINKS", file_url(dir, "index"));
    run_to_end(command)
}

#[test]
#[ignore = "needs bubblewrap, Python and pip"]
fn each_bot_gets_the_versions_that_it_lists_and_they_are_installed_once() {
    let dir = dir_with_index();
    write_bot(&dir, "old", "\u{feff}# pinned\r\nantlib==1.0\r\n", "1.0");
    write_bot(&dir, "new", "antlib", "2.0");
    let first = run(&dir, &format!("tournament ants old new {SHORT} --json"));
    assert_eq!(first.stderr.matches("installing").count(), 2);
    assert_all_played_cleanly(&first.json());

    let in_place = run(&dir, &format!("play ants old --set rounds=2 {NO_HURRY} --json"));
    assert!(!in_place.stderr.contains("installing"));
    assert_flawless(&in_place.json(), 0);
}

#[test]
#[ignore = "needs Python and pip"]
fn nothing_is_built_from_source_and_a_wrong_list_is_the_bots_fault() {
    let dir = dir_with_index();
    let cases = [
        ("unbuilt", "only ready-made wheels"),
        ("antlib==3.0", "No matching distribution found for antlib==3.0"),
        ("antlib\n./index/unbuilt-1.0.zip", "requirements.txt, line 2"),
    ];
    for (requirements, reason) in cases {
        write_bot(&dir, "bot", requirements, "");
        let output =
            run(&dir, &format!("tournament ants bot idle greedy --no-sandbox {SHORT} --json"));
        let result = output.json();
        assert_contains(standing_of(&result, "bot")["withdrawn"].text(), reason);
    }
    assert!(!dir.path("setup has run").exists());
}

#[test]
#[ignore = "needs Python and pip"]
fn an_index_that_is_down_is_the_machines_fault_unless_python_has_the_packages() {
    let dir = TestDir::new();
    let closed = ClosedPort::new();
    let play = |requirements| {
        dir.write("bot/requirements.txt", requirements);
        dir.write("bot/main.py", python_hive(""));
        let mut command = dir.command("botyard play ants bot --set rounds=1");
        command.env("PIP_INDEX_URL", format!("http://{}/", closed.address)).env("NO_PROXY", "*");
        command.env("PIP_CONFIG_FILE", "/dev/null").env_remove("PIP_EXTRA_INDEX_URL");
        run_to_end(command)
    };
    let output = play("antlib");
    assert_contains(&output.stderr, "this machine cannot install Python packages");
    assert_eq!(output.code, Some(1));
    play("pip").succeeded();
}

#[test]
#[ignore = "needs Python and pip"]
fn an_index_that_answers_with_a_sign_in_page_is_the_machines_fault() {
    let dir = TestDir::new();
    write_bot(&dir, "bot", "antlib", "");
    dir.write("site/antlib/index.html", "<html><a href='/login'>Sign in</a></html>");
    let mut command = dir.command("botyard play ants bot");
    command.env("PIP_INDEX_URL", file_url(&dir, "site"));
    command.env("PIP_CONFIG_FILE", "/dev/null").env_remove("PIP_EXTRA_INDEX_URL");
    let output = run_to_end(command);
    assert_contains(&output.stderr, "this machine cannot install Python packages");
    assert_eq!(output.code, Some(1));
}
