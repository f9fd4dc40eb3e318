//! `requirements.txt`, with a folder of the test's own in place of the package index.

use std::net::TcpListener;

use super::{BRIEF, assert_all_played_cleanly, python_hive, standing_of, zip};
use crate::yard::{Outcome, Running, Yard, assert_contains, assert_flawless};

fn yard_with_index() -> Yard {
    let yard = Yard::new();
    for version in ["1.0", "2.0"] {
        let info = format!("antlib-{version}.dist-info");
        let wheel = zip(&[
            ("antlib.py", &format!("VERSION = '{version}'")),
            (
                &format!("{info}/METADATA"),
                &format!("Metadata-Version: 2.1\nName: antlib\nVersion: {version}\n"),
            ),
            (
                &format!("{info}/WHEEL"),
                "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            ),
            (&format!("{info}/RECORD"), ""),
        ]);
        yard.write(&format!("index/antlib-{version}-py3-none-any.whl"), wheel);
    }
    let setup = format!("open({:?}, 'w')", yard.path("setup has run"));
    yard.write("index/unbuilt-1.0.zip", zip(&[("unbuilt-1.0/setup.py", &setup)]));
    yard
}

fn write_bot(yard: &Yard, folder: &str, requirements: &str, version: &str) {
    yard.write(&format!("{folder}/requirements.txt"), requirements);
    let setup = format!("import antlib; assert antlib.VERSION == '{version}'");
    yard.write(&format!("{folder}/main.py"), python_hive(&setup));
}

fn run(yard: &Yard, arguments: &str) -> Outcome {
    let mut command = yard.command(&format!("botyard {arguments}"));
    command.env("PIP_NO_INDEX", "1").env(
        "PIP_FIND_LINKS",
        "file://".to_owned() + &yard.path("index").to_string_lossy().replace(' ', "%20"),
    );
    Running::new(command).finish()
}

#[test]
#[ignore = "needs bubblewrap, Python and pip"]
fn each_bot_gets_the_versions_that_it_lists_and_they_are_installed_once() {
    let yard = yard_with_index();
    write_bot(&yard, "old", "\u{feff}# pinned\r\nantlib==1.0\r\n", "1.0");
    write_bot(&yard, "new", "antlib", "2.0");
    let first = run(&yard, &format!("tournament ants old new {BRIEF} --json"));
    assert_eq!(first.stderr.matches("installing").count(), 2);
    assert_all_played_cleanly(&first.json_lines()[0]);

    let in_place = run(&yard, "play ants old --set rounds=2 --json");
    assert!(!in_place.stderr.contains("installing"));
    assert_flawless(&in_place.json_lines()[0], 0);
}

#[test]
#[ignore = "needs Python and pip"]
fn nothing_is_built_from_source_and_a_wrong_list_is_the_bots_fault() {
    let yard = yard_with_index();
    let cases = [
        ("unbuilt", "only ready-made wheels"),
        ("antlib==3.0", "No matching distribution found for antlib==3.0"),
        ("antlib\n./index/unbuilt-1.0.zip", "requirements.txt, line 2"),
    ];
    for (requirements, reason) in cases {
        write_bot(&yard, "bot", requirements, "");
        let outcome =
            run(&yard, &format!("tournament ants bot idle greedy --no-sandbox {BRIEF} --json"));
        let result = outcome.json_lines().remove(0);
        assert_contains(standing_of(&result, "bot")["withdrawn"].as_str().unwrap(), reason);
    }
    assert!(!yard.path("setup has run").exists());
}

#[test]
#[ignore = "needs Python and pip"]
fn an_index_that_is_down_is_the_machines_fault_unless_python_has_the_packages() {
    let yard = Yard::new();
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let play = |requirements| {
        yard.write("bot/requirements.txt", requirements);
        yard.write("bot/main.py", python_hive(""));
        let mut command = yard.command("botyard play ants bot --set rounds=1");
        command.env("PIP_INDEX_URL", format!("http://{closed}/")).env("NO_PROXY", "*");
        command.env("PIP_CONFIG_FILE", "/dev/null").env_remove("PIP_EXTRA_INDEX_URL");
        Running::new(command).finish()
    };
    let outcome = play("antlib");
    assert_contains(&outcome.stderr, "this machine cannot install Python packages");
    assert_eq!(outcome.code, Some(1));
    play("pip").succeeded();
}

#[test]
#[ignore = "needs Python and pip"]
fn an_index_that_answers_with_a_sign_in_page_is_the_machines_fault() {
    let yard = Yard::new();
    write_bot(&yard, "bot", "antlib", "");
    yard.write("site/antlib/index.html", "<html><a href='/login'>Sign in</a></html>");
    let mut command = yard.command("botyard play ants bot");
    let index = yard.path("site").to_string_lossy().replace(' ', "%20");
    command.env("PIP_INDEX_URL", format!("file://{index}"));
    command.env("PIP_CONFIG_FILE", "/dev/null").env_remove("PIP_EXTRA_INDEX_URL");
    let outcome = Running::new(command).finish();
    assert_contains(&outcome.stderr, "this machine cannot install Python packages");
    assert_eq!(outcome.code, Some(1));
}
