//! Zip files, bare folders and single files, in each language and on each protocol.

use std::fs::File;
use std::io;

use botyard_bots::archive::{Archive, Entry};

use super::bots::{SHORT, assert_all_played_cleanly, hive_called, name_in_play};
use crate::harness::{Json, NO_HURRY, TestDir, assert_contains, assert_flawless, python_hive, zip};

/// The hash of the bot's files, as a replay records it.
fn content_hash(dir: &TestDir, bot: &str) -> String {
    dir.json(&format!("play ants {bot} --set rounds=1 --replay hash.replay"));
    let file = File::open(dir.path("hash.replay")).unwrap();
    let replay = Json::parse(&io::read_to_string(zstd::Decoder::new(file).unwrap()).unwrap());
    replay["seats"][0]["content_hash"].text().to_owned()
}

#[test]
fn a_bot_is_the_same_as_a_folder_some_levels_down_and_in_zip_files() {
    let dir = TestDir::new();
    let manifest = "run = 'sh hive.sh'";
    let script = hive_called("same");
    for folder in ["plain", "deep/week 3/final"] {
        dir.write(&format!("{folder}/bot.toml"), manifest);
        dir.write(&format!("{folder}/hive.sh"), &script);
    }
    dir.write("deep/report.pdf", "");
    let windows_script = script.replace('\n', "\r\n");
    let packed =
        zip(&[("a\\bot.toml", manifest), ("a\\hive.sh", &windows_script), ("__MACOSX/a/._x", "")]);
    dir.write("packed.ZIP", &packed);
    dir.write("handed in/packed.zip", &packed);
    let zip_in_a_zip = Archive([("inner.zip".into(), Entry::file(packed))].into());
    dir.write("twice.zip", zip_in_a_zip.to_zip());
    for bot in ["deep", "packed.ZIP", "'handed in'", "twice.zip"] {
        assert_eq!(name_in_play(&dir, bot), "same");
        assert_eq!(content_hash(&dir, bot), content_hash(&dir, "plain"), "{bot}");
    }
}

#[test]
fn the_users_command_takes_the_place_of_recognition() {
    let dir = TestDir::new();
    let stdio = "exec botyard bot ants idle --stdio";
    dir.write(
        "native.zip",
        zip(&[("x/go.sh", hive_called("chosen").as_str()), ("x/main.py", "crash")]),
    );
    dir.write("stdio/go.sh", stdio);
    let flags = format!("--run 'sh go.sh' --set rounds=2 {NO_HURRY}");
    let result = dir.json(&format!("play ants native.zip stdio {flags}"));
    assert_eq!(result["players"][0]["name"], "chosen");
    assert_flawless(&result, 1);
}

#[test]
fn what_is_no_bot_or_could_be_two_is_refused() {
    let dir = TestDir::new();
    dir.write("two/main.py", "");
    dir.write("two/main.js", "");
    dir.write("cut.zip", &zip(&[("main.py", "")])[..30]);
    dir.write("empty.zip", zip(&[] as &[(&str, &str)]));
    let ambiguous = "two: more than one file could start the bot: main.py, main.js";
    dir.assert_fails("play ants two", 2, ambiguous);
    dir.assert_fails("play ants cut.zip", 2, "cut.zip: this is not a zip file, or it is cut off");
    dir.assert_fails("play ants empty.zip", 2, "empty.zip: it holds no files");
}

#[test]
fn a_lua_folder_needs_no_manifest() {
    let dir = TestDir::new();
    let files =
        [("my/brawler.lua", "require('lib.plan')"), ("my/lib/plan.lua", "print('planned')")];
    dir.write("bot.zip", zip(&files));
    let output = dir.run("play ao-effect bot.zip idle --set duration=2s --logs").succeeded();
    assert_contains(&output.stderr, "recognised a Lua bot that starts in my/brawler.lua");
    assert_contains(&output.stderr, "planned");
}

#[test]
#[ignore = "needs bubblewrap, Python, Node, a JDK, g++ and Go"]
fn every_kit_is_recognised_without_its_manifest() {
    let languages = [
        ("python", "Python"),
        ("javascript", "JavaScript"),
        ("java", "Java"),
        ("c++", "C++"),
        ("go", "Go"),
        ("rust", "Rust"),
    ];
    for game in ["ants", "empire"] {
        let dir = TestDir::new();
        for (language, name) in languages {
            dir.run(&format!("new {game} {language}/project --lang {language}")).succeeded();
            dir.remove(&format!("{language}/project/bot.toml"));
            let flags = format!("--set rounds=2 {NO_HURRY} --json");
            let output = dir.run(&format!("play {game} {language} idle {flags}"));
            assert_contains(&output.stderr, &format!("recognised a {name} bot"));
            assert_contains(&output.stderr, "talks over the game's own protocol");
            assert_flawless(&output.json(), 0);
        }
        let bots = languages.map(|(language, _)| language).join(" ");
        let flags = format!("--format gauntlet {SHORT}");
        assert_all_played_cleanly(&dir.json(&format!("tournament {game} idle {bots} {flags}")));
    }
}

const JAVA_HIVE: &str = r#"package school.ants;
public class Colony { public static void main(String[] words) {
    var in = new java.util.Scanner(System.in);
    while (in.hasNextLine() && !in.nextLine().contains("quit")) System.out.println("[\"N\"]");
} }"#;

const C_HIVE: &str = r#"#include <stdio.h>
int main(void) {
    for (int c; (c = getchar()) > 0;) if (c == '\n') puts("[\"N\"]"), fflush(stdout);
}"#;

#[test]
#[ignore = "needs Python, a JDK and a C compiler"]
fn a_single_file_on_stdio_plays_whatever_it_is_called() {
    let dir = TestDir::new();
    let python = python_hive("");
    let files =
        [("hive (1).py", python.as_str()), ("Ada_Colony.java", JAVA_HIVE), ("@hive.c", C_HIVE)];
    let flags = format!("--set rounds=2 --set start_ants=1 {NO_HURRY} --json");
    for (file, code) in files {
        dir.write(file, code);
        let output = dir.run(&format!("play ants '{file}' {flags}"));
        assert_contains(&output.stderr, "talks over stdin and stdout");
        assert_flawless(&output.json(), 0);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_single_file_plays_without_its_neighbours_and_says_so() {
    let dir = TestDir::new();
    dir.write("solution.py", "");
    dir.write("ada.py", python_hive("import solution"));
    let output = dir.run("play ants ada.py --set rounds=1");
    assert_contains(&output.stderr, "ada.py plays alone; name its folder if it needs solution.py");
    assert_contains(&output.stdout, "No module named 'solution'");
}

#[test]
#[ignore = "needs Python"]
fn every_name_of_python_is_this_machines() {
    let dir = TestDir::new();
    dir.write("bot/hive.py", python_hive(""));
    for python in ["py", "py -3", "python", "python3"] {
        dir.write("bot/bot.toml", format!("run = '{python} hive.py'\nprotocol = 'stdio'"));
        let bots = format!("bot 'stdio:{python} bot/hive.py'");
        let result = dir.json(&format!("play ants {bots} --set rounds=1 {NO_HURRY}"));
        assert_flawless(&result, 0);
        assert_flawless(&result, 1);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_crash_gets_a_cure_only_if_its_output_points_to_one() {
    let cases = [
        ("import strategy", Some("the file is called `Strategy.py`")),
        ("open('strategy.PY')", Some("the file is called `Strategy.py`")),
        ("import no_such_library", Some("requirements.txt")),
        ("import socket; int(input())", Some("keyboard")),
        ("1 / 0", None),
    ];
    for (mistake, cure) in cases {
        let dir = TestDir::new();
        dir.write("bot/Strategy.py", "");
        dir.write("bot/main.py", mistake);
        let report = Json::parse(&dir.run("check ants bot --json").stdout);
        let step = &report["checks"][0];
        assert_contains(step["log"].text(), "Traceback (most recent call last):\n");
        match cure {
            Some(cure) => assert_contains(step["cure"].text(), cure),
            None => assert!(step["cure"].is_null(), "{step}"),
        }
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_java_project_plays_with_its_jars_its_backups_and_windows_encodings() {
    let dir = TestDir::new();
    dir.run("new ants bot --lang java").succeeded();
    dir.remove("bot/bot.toml");
    dir.write("bot/lib/unused.jar", zip(&[("a.txt", "")]));
    dir.write("bot/Hive - Copy.java", dir.read("bot/Hive.java"));
    let in_latin_1 = [dir.read("bot/Hive.java").as_bytes(), b"// f\xfcr Ameisen"].concat();
    dir.write("bot/Hive.java", in_latin_1);
    assert_flawless(&dir.json(&format!("play ants bot --set rounds=2 {NO_HURRY}")), 0);

    let with_mark = format!("\u{feff}{}", dir.read("bot/Main.java"));
    dir.write("bot/Main.java", with_mark);
    dir.write("bot/Hive.java", dir.read("bot/Hive - Copy.java"));
    dir.assert_fails("play ants bot", 1, "Save it as UTF-8 without BOM");
    let files = ["Main.java", "Hive.java", "Json.java"]
        .map(|name| (name, dir.read(&format!("bot/{name}"))));
    let borrowed = files.each_ref().map(|(name, text)| (*name, text.as_str()));
    dir.write("bot.zip", zip(&borrowed));
    assert_flawless(&dir.json(&format!("play ants bot.zip --set rounds=2 {NO_HURRY}")), 0);
}
