//! Zip files, bare folders and single files, in each language and on each protocol.

use std::fs;

use botyard_bots::archive::{Archive, Entry};

use super::{BRIEF, assert_all_played_cleanly, hive_called, name_in_play, python_hive, zip};
use crate::yard::{Yard, assert_contains, assert_flawless};

fn content_hash(yard: &Yard, bot: &str) -> String {
    yard.json(&format!("play ants {bot} --set rounds=1 --replay hash.replay"));
    let replay = botyard_results::read_replay(&yard.path("hash.replay")).unwrap();
    replay.seats[0].content_hash.clone().unwrap()
}

#[test]
fn a_bot_is_the_same_as_a_folder_some_levels_down_and_in_zip_files() {
    let yard = Yard::new();
    let [manifest, script] = ["run = 'sh hive.sh'".to_owned(), hive_called("same")];
    for folder in ["plain", "deep/week 3/final"] {
        yard.write(&format!("{folder}/bot.toml"), &manifest);
        yard.write(&format!("{folder}/hive.sh"), &script);
    }
    yard.write("deep/report.pdf", "");
    let windows_script = script.replace('\n', "\r\n");
    let packed =
        zip(&[("a\\bot.toml", &manifest), ("a\\hive.sh", &windows_script), ("__MACOSX/a/._x", "")]);
    yard.write("packed.ZIP", &packed);
    yard.write("handed in/packed.zip", &packed);
    yard.write("twice.zip", Archive([("inner.zip".into(), Entry::file(packed))].into()).to_zip());
    for bot in ["deep", "packed.ZIP", "'handed in'", "twice.zip"] {
        assert_eq!(name_in_play(&yard, bot), "same");
        assert_eq!(content_hash(&yard, bot), content_hash(&yard, "plain"), "{bot}");
    }
}

#[test]
fn the_users_command_takes_the_place_of_recognition() {
    let yard = Yard::new();
    let stdio = "exec botyard bot ants idle --stdio";
    yard.write("native.zip", zip(&[("x/go.sh", &hive_called("chosen")), ("x/main.py", "crash")]));
    yard.write("stdio/go.sh", stdio);
    let result = yard.json("play ants native.zip stdio --run 'sh go.sh' --set rounds=2");
    assert_eq!(result["players"][0]["name"], "chosen");
    assert_flawless(&result, 1);
}

#[test]
fn what_is_no_bot_or_could_be_two_is_refused() {
    let yard = Yard::new();
    yard.write("two/main.py", "");
    yard.write("two/main.js", "");
    yard.write("cut.zip", &zip(&[("main.py", "")])[..30]);
    yard.write("empty.zip", zip(&[]));
    yard.assert_fails(
        "play ants two",
        2,
        "two: more than one file could start the bot: main.py, main.js",
    );
    yard.assert_fails("play ants cut.zip", 2, "cut.zip: this is not a zip file, or it is cut off");
    yard.assert_fails("play ants empty.zip", 2, "empty.zip: it holds no files");
}

#[test]
fn a_lua_folder_needs_no_manifest() {
    let yard = Yard::new();
    yard.write(
        "bot.zip",
        zip(&[("my/brawler.lua", "require('lib.plan')"), ("my/lib/plan.lua", "print('planned')")]),
    );
    let outcome = yard.run("play ao-effect bot.zip idle --set duration=2s --logs").succeeded();
    assert_contains(&outcome.stderr, "recognised a Lua bot that starts in my/brawler.lua");
    assert_contains(&outcome.stderr, "planned");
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
        let yard = Yard::new();
        for (language, name) in languages {
            yard.run(&format!("new {game} {language}/project --lang {language}")).succeeded();
            fs::remove_file(yard.path(&format!("{language}/project/bot.toml"))).unwrap();
            let outcome = yard.run(&format!("play {game} {language} idle --set rounds=2 --json"));
            assert_contains(&outcome.stderr, &format!("recognised a {name} bot"));
            assert_contains(&outcome.stderr, "talks over the game's own protocol");
            assert_flawless(&outcome.json_lines()[0], 0);
        }
        let bots = languages.map(|(language, _)| language).join(" ");
        let flags = format!("--format gauntlet {BRIEF} --set timeout=10s");
        assert_all_played_cleanly(&yard.json(&format!("tournament {game} idle {bots} {flags}")));
    }
}

#[test]
#[ignore = "needs Python, a JDK and a C compiler"]
fn a_single_file_on_stdio_plays_whatever_it_is_called() {
    let yard = Yard::new();
    let java = r#"package school.ants;
        public class Colony { public static void main(String[] words) {
            var in = new java.util.Scanner(System.in);
            while (in.hasNextLine() && !in.nextLine().contains("quit")) System.out.println("[\"N\"]");
        } }"#.replace("\n        ", "\n");
    let c = r#"#include <stdio.h>
        int main(void) { for (int c; (c = getchar()) > 0;) if (c == '\n') puts("[\"N\"]"), fflush(stdout); }"#;
    let files =
        [("hive (1).py", python_hive("")), ("Ada_Colony.java", java), ("@hive.c", c.into())];
    for (file, code) in files {
        yard.write(file, code);
        let outcome =
            yard.run(&format!("play ants '{file}' --set rounds=2 --set start_ants=1 --json"));
        assert_contains(&outcome.stderr, "talks over stdin and stdout");
        assert_flawless(&outcome.json_lines()[0], 0);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_single_file_plays_without_its_neighbours_and_says_so() {
    let yard = Yard::new();
    yard.write("solution.py", "");
    yard.write("ada.py", python_hive("import solution"));
    let outcome = yard.run("play ants ada.py --set rounds=1");
    assert_contains(&outcome.stderr, "ada.py plays alone; name its folder if it needs solution.py");
    assert_contains(&outcome.stdout, "No module named 'solution'");
}

#[test]
#[ignore = "needs Python"]
fn every_name_of_python_is_this_machines() {
    let yard = Yard::new();
    yard.write("bot/hive.py", python_hive(""));
    for python in ["py", "py -3", "python", "python3"] {
        yard.write("bot/bot.toml", format!("run = '{python} hive.py'\nprotocol = 'stdio'"));
        let result =
            yard.json(&format!("play ants bot 'stdio:{python} bot/hive.py' --set rounds=1"));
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
        let yard = Yard::new();
        yard.write("bot/Strategy.py", "");
        yard.write("bot/main.py", mistake);
        let report: serde_json::Value =
            serde_json::from_str(&yard.run("check ants bot --json").stdout).unwrap();
        let step = &report["checks"][0];
        assert_contains(step["log"].as_str().unwrap(), "Traceback (most recent call last):\n");
        match cure {
            Some(cure) => assert_contains(step["cure"].as_str().unwrap(), cure),
            None => assert_eq!(step.get("cure"), Some(&serde_json::Value::Null)),
        }
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_java_project_plays_with_its_jars_its_backups_and_windows_encodings() {
    let yard = Yard::new();
    yard.run("new ants bot --lang java").succeeded();
    fs::remove_file(yard.path("bot/bot.toml")).unwrap();
    yard.write("bot/lib/unused.jar", zip(&[("a.txt", "")]));
    yard.write("bot/Hive - Copy.java", yard.read("bot/Hive.java"));
    yard.write(
        "bot/Hive.java",
        [yard.read("bot/Hive.java").as_bytes(), b"// f\xfcr Ameisen"].concat(),
    );
    assert_flawless(&yard.json("play ants bot --set rounds=2"), 0);

    let with_mark = format!("\u{feff}{}", yard.read("bot/Main.java"));
    yard.write("bot/Main.java", with_mark);
    yard.write("bot/Hive.java", yard.read("bot/Hive - Copy.java"));
    yard.assert_fails("play ants bot", 1, "Save it as UTF-8 without BOM");
    let files = ["Main.java", "Hive.java", "Json.java"]
        .map(|name| (name, yard.read(&format!("bot/{name}"))));
    yard.write("bot.zip", zip(&files.each_ref().map(|(name, text)| (*name, text.as_str()))));
    assert_flawless(&yard.json("play ants bot.zip --set rounds=2"), 0);
}
