//! Which plan Botyard makes for the files that people hand in.

use std::io;
use std::path::{Path, PathBuf};

use botyard_link::{CommandLine, Program};

use super::{Layout, Plan};
use crate::archive::{Archive, Entry};
use crate::files::with_slashes;
use crate::languages::name_for_lone_file;
use crate::{ProtocolGuess, TargetGame};

/// A game that takes neither URLs nor Lua files.
struct Ants;

impl TargetGame for Ants {
    fn name(&self) -> &'static str {
        "ants"
    }

    fn built_in_bots(&self) -> Vec<botyard_core::Level> {
        Vec::new()
    }

    fn takes_urls(&self) -> bool {
        false
    }

    fn takes_scripts(&self) -> bool {
        false
    }

    fn try_protocol(&self, _: &Program, _: &crate::PrepareOptions) -> io::Result<ProtocolGuess> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

fn plan_with(run: Option<&str>, files: &[(&str, &str)]) -> Result<Plan, String> {
    let archive =
        Archive(files.iter().map(|&(path, text)| (path.into(), Entry::file(text))).collect());
    let run = run.map(|text| CommandLine::try_from(text.to_owned()).unwrap());
    let layout = Layout::find(&archive, &Ants, run.as_ref()).map_err(|error| error.to_string())?;
    Plan::of(layout, &archive, "bot", &Ants).map_err(|error| error.to_string())
}

fn plan(files: &[(&str, &str)]) -> Plan {
    plan_with(None, files).unwrap()
}

fn refusal(files: &[(&str, &str)]) -> String {
    plan_with(None, files).unwrap_err()
}

/// Shows how a plan starts its bot, as `FOLDER$ COMMAND`.
fn start(plan: &Plan) -> String {
    let folder = PathBuf::from_iter(plan.root.join(&plan.workdir).iter());
    format!("{}$ {}", with_slashes(&folder), plan.run().unwrap().command)
}

fn build(plan: &Plan) -> String {
    plan.build.as_ref().unwrap().command.words().join(" ")
}

#[test]
fn a_python_bot_is_found_some_levels_down() {
    let files =
        [("M3/src/main.py", "import strategy"), ("M3/src/strategy.py", ""), ("M3/a.pdf", "")];
    assert_eq!(start(&plan(&files)), "M3/src$ python3 main.py");
}

#[test]
fn a_script_with_any_name_is_the_one_that_nothing_imports_and_that_does_something() {
    let files = [
        ("ameise.py", "from wege import suche\nspiele()"),
        ("wege.py", "for x in []: pass"),
        ("alt.py", "def suche(): pass"),
        ("test_ameise.py", "import ameise\nrun()"),
    ];
    assert_eq!(start(&plan(&files)), "$ python3 ameise.py");
}

#[test]
fn a_tool_that_imports_the_bot_is_not_the_bot() {
    let files =
        [("ants.py", "if __name__ == '__main__': socket()"), ("tune.py", "import ants\ntune()")];
    assert_eq!(start(&plan(&files)), "$ python3 ants.py");
}

#[test]
fn a_part_of_a_package_runs_as_a_module() {
    for import in ["from . import plan", "from hive.plan import go", "from hive import plan"] {
        let files = [("work/hive/main.py", import), ("work/hive/plan.py", "")];
        assert_eq!(start(&plan(&files)), "work$ python3 -m hive.main", "{import}");
    }
    let named_like_a_library = [("random/main.py", "import random")];
    assert_eq!(start(&plan(&named_like_a_library)), "random$ python3 main.py");
}

#[test]
fn libraries_that_pip_has_put_beside_the_bot_are_not_the_bot() {
    let files = [
        ("colony.py", "play()"),
        ("libs/fast/__main__.py", "run()"),
        ("libs/fast-1.0.dist-info/RECORD", "fast/__main__.py,sha256=x,5\r\n"),
    ];
    assert_eq!(start(&plan(&files)), "$ python3 colony.py");
}

#[test]
fn two_equally_likely_entry_points_are_both_named() {
    let java = "class Main { public static void main(String[] a) {} }";
    let cases = [
        [("Main.java", java), ("main.py", "")],
        [("v1/main.py", ""), ("v2/main.py", "")],
        [("bot.py", "play()"), ("hive.py", "play()")],
        [("a/bot.toml", ""), ("b/bot.toml", "")],
        [("colony.py", "input()"), ("rival/bot.toml", "")],
        [("new/main.py", "input()"), ("first/bot.toml", "")],
        [("bot.py", "input()"), ("bot_v2.py", "input()")],
        [("colony.py", "input()"), ("v1/main.py", "input()")],
    ];
    for files in cases {
        let refusal = refusal(&files);
        assert!(files.iter().all(|(path, _)| refusal.contains(path)), "{refusal}");
    }
}

#[test]
fn a_likelier_entry_point_is_taken_and_the_other_is_named() {
    let plan = plan(&[("main.py", ""), ("old/main.py", "")]);
    assert_eq!(start(&plan), "$ python3 main.py");
    assert!(plan.describe_discovery().unwrap().contains("not in old/main.py"));
}

#[test]
fn a_program_that_communicates_goes_before_one_that_does_not() {
    let files = [
        ("main.py", "print('Hi, PyCharm')"),
        ("colony.py", "import net\nplay()"),
        ("net.py", "import socket"),
    ];
    assert_eq!(start(&plan(&files)), "$ python3 colony.py");
    let with_tool = [("plot.py", "draw()"), ("hive/bot.toml", "run = 'a'")];
    assert_eq!(plan(&with_tool).describe_discovery().unwrap(), "found the bot in hive/");
}

#[test]
fn a_backup_or_an_example_does_not_play_for_the_bot() {
    for rival in ["backup/main.py", "colony - Copy.py", "examples/bot.toml", "hive_old/bot.toml"] {
        let files = [("colony.py", "input()"), (rival, "input()")];
        assert_eq!(start(&plan(&files)), "$ python3 colony.py", "{rival}");
    }
}

#[test]
fn a_manifest_counts_as_windows_may_have_named_it() {
    for name in ["Bot.toml", "bot.toml.txt"] {
        assert_eq!(start(&plan(&[(name, "run = 'a'"), ("main.py", "")])), "$ a");
    }
}

#[test]
fn a_path_that_toml_would_read_as_an_escape_is_refused() {
    for path in [r"src\new.py", r"src\test.py", r"src\main.py", r"C:\Users\a.py", r".\xy.py"] {
        for key in ["run", "build", "lua"] {
            let cause = refusal(&[("bot.toml", &format!("\n{key} = \"python {path}\""))]);
            assert!(cause.contains("line 2: between double quotes, a backslash"), "{cause}");
        }
    }
    for meant in [r"'a src\new.py'", r#""a src\\new.py""#, r#""a 'b\nc'""#, r#""a \u00e4\n""#] {
        assert!(start(&plan(&[("bot.toml", &format!("run = {meant}"))])).starts_with("$ a "));
    }
}

#[test]
fn a_bare_program_for_windows_is_told_how_to_play() {
    assert!(refusal(&[("hive.exe", "MZ")]).contains("run:COMMAND or stdio:COMMAND"));
}

#[test]
fn a_whole_class_is_not_one_bot() {
    let files =
        [("Ann_1_assignsubmission_file_/main.py", ""), ("Bob_2_assignsubmission_file_/a.zip", "")];
    assert!(refusal(&files).contains("the submissions of 2 students"));
}

#[test]
fn what_npm_builds_is_built_whether_or_not_it_is_there() {
    let package = ("package.json", r#"{"scripts": {"start": "node dist/a.js", "build": "tsc"}}"#);
    for other in ["a.ts", "dist/a.js"] {
        let plan = plan(&[package, (other, "")]);
        assert_eq!(build(&plan), "npm run build");
        assert_eq!(start(&plan), "$ node dist/a.js");
    }
}

#[test]
fn of_several_manifests_the_one_for_this_game_counts() {
    let files = [("a/bot.toml", "game = 'empire'\nrun = 'a'"), ("b/bot.toml", "run = 'b'")];
    assert_eq!(start(&plan(&files)), "b$ b");
}

#[test]
fn package_json_says_what_starts() {
    let script =
        [("package.json", r#"{"scripts": {"start": "node src/go.js"}}"#), ("src/go.js", "")];
    assert_eq!(start(&plan(&script)), "$ node src/go.js");
    let stale =
        [("package.json", r#"{"main": "index.js"}"#), ("a.js", "require('./b')"), ("b.js", "")];
    assert_eq!(start(&plan(&stale)), "$ node a.js");
}

#[test]
fn a_maven_project_is_compiled_without_its_tests() {
    let files = [
        ("p/pom.xml", ""),
        (
            "p/src/main/java/ch/x/App.java",
            "package ch.x;\npublic class App {\n static void main() {",
        ),
        ("p/src/main/java/ch/x/Map.java", "package ch.x;"),
        ("p/src/test/java/ch/x/AppTest.java", "package ch.x;"),
        ("p/lib/gson.jar", ""),
    ];
    let plan = plan(&files);
    assert!(build(&plan).ends_with("src/main/java/ch/x/App.java src/main/java/ch/x/Map.java"));
    assert!(start(&plan).starts_with("p$ java"));
    let library = if cfg!(windows) { ";lib/gson.jar" } else { ":lib/gson.jar" };
    assert!(start(&plan).contains(library));
    assert!(start(&plan).ends_with(" ch.x.App"));
}

#[test]
fn c_files_are_compiled_together_unless_they_are_included_or_another_program() {
    let files = [
        ("main.c", "#include \"table.c\"\nint main(void) {"),
        ("path.c", "// int main() {"),
        ("table.c", ""),
        ("old/main.c", "int main() {"),
        ("old/path.c", ""),
    ];
    assert!(build(&plan(&files)).contains("-x c main.c path.c -lm"));
}

#[test]
fn go_and_rust_are_built_by_their_own_tools() {
    let go = [("go.mod", ""), ("cmd/hive/main.go", "func main() {"), ("plan/plan.go", "")];
    assert!(build(&plan(&go)).ends_with(" ./cmd/hive"));
    let rust = [
        ("Cargo.toml", "[package]\nname = 'ant'"),
        ("src/main.rs", "fn main() {"),
        ("build.rs", "fn main() {"),
    ];
    assert_eq!(start(&plan(&rust)), "$ .botyard/target/release/ant");
}

#[test]
fn the_users_command_runs_where_its_file_is() {
    let started = |run, files| start(&plan_with(Some(run), files).unwrap());
    assert_eq!(
        started("python3 go.py", &[("a/b/go.py", ""), ("a/main.py", "")]),
        "a/b$ python3 go.py"
    );
    assert_eq!(started("java -cp src Main", &[("a/src/Main.class", "")]), "a$ java -cp src Main");
}

#[test]
fn what_holds_no_bot_says_what_it_holds() {
    assert_eq!(refusal(&[]), "it holds no files");
    assert!(refusal(&[("Bericht.pdf", "")]).starts_with("it holds no bot, only Bericht.pdf"));
    assert!(refusal(&[("hive.rar", "")]).contains("only zip files"));
    assert!(refusal(&[("Hive.java", "class Hive {}")]).starts_with("no file in it starts"));
}

#[test]
fn a_single_file_gets_a_name_that_its_language_can_take() {
    let name = |name, code: &str| name_for_lone_file(Path::new(name), || code.into());
    assert_eq!(name("hive.py", ""), Path::new("hive.py"));
    assert_eq!(name("-hive (1).PY", ""), Path::new("main.py"));
    assert_eq!(
        name("Ada_Hive.java", "class Cell {}\npublic class Hive {}"),
        Path::new("Hive.java")
    );
}
