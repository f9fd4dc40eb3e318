//! What the students' pages hold, and what they must not. `../../browser` watches their matches.

use super::class::{grade, manifest, pages, quick};
use crate::harness::{
    TELLTALE_LUA, TestDir, assert_contains, assert_has_secrets, assert_no_secrets, digests,
    unpack_export,
};

fn with_its_matches(dir: &TestDir, name: &str) -> String {
    let page = dir.read(&format!("out/feedback/{name}.html"));
    unpack_export(&page) + &page
}

#[test]
fn a_page_has_its_students_own_logs_and_nothing_of_the_opponents() {
    let flags = "--games 1 --max-games 1 --set wait=1s --set duration=5s --no-sandbox --out out";
    let page_with = |own: &str, opponent: &str| {
        let dir = TestDir::new();
        dir.write("ada.lua", own);
        dir.write("rival.lua", opponent);
        dir.json(&format!("grade ao-effect ada.lua --against rival.lua {flags}"));
        with_its_matches(&dir, "ada")
    };
    let quiet = "Handlers.add('Tick', function() end)";
    assert_has_secrets(&page_with(TELLTALE_LUA, quiet), "LOG ERROR");
    // What the opponent has sent to the student's bot is hers too.
    let page = page_with(quiet, TELLTALE_LUA);
    assert_no_secrets(&page.replace("SECRETHINT", "").replace("SECRETLETTER", ""));
}

#[test]
fn a_page_names_no_other_student_even_one_with_the_same_files_or_as_an_opponent() {
    let dir = TestDir::new();
    for name in ["Ada SECRETADA_1", "Ben_2", "Cy SECRETCY_3"] {
        dir.write(
            &format!("SECRETCLASS/{name}_assignsubmission_file/bot.toml"),
            manifest("greedy", ""),
        );
    }
    let opponent = "'SECRETCLASS/Cy SECRETCY_3_assignsubmission_file'";
    let flags = format!("SECRETCLASS --against {opponent} --seed 7654321987");
    dir.json(&quick(&flags));
    let page = with_its_matches(&dir, "Ben");
    assert_contains(&page, "opponent-1");
    assert_no_secrets(&page);
    assert!(!page.contains("7654321987"));
    assert_has_secrets(&dir.read("out/overview.html"), "ADA CY");
}

#[test]
fn a_name_is_text_in_every_page_and_a_safe_name_for_a_file() {
    let dir = TestDir::new();
    let roster = "name,login\n../<img src>,one1\nCON,two2\ncon,three3\n";
    dir.write("students.csv", roster);
    for login in ["one1", "two2", "three3"] {
        dir.write(&format!("class/{login}/bot.toml"), manifest("idle", ""));
    }
    grade(&dir, "class --roster students.csv");
    assert_eq!(pages(&dir), ["_CON.html", "__img src_.html", "_con-2.html"]);
    for page in ["out/overview.html", "out/feedback/__img src_.html"] {
        assert_contains(&dir.read(page), "../&lt;img src&gt;");
        assert!(!dir.read(page).contains("<img src>"));
    }
}

#[test]
fn the_command_on_a_page_plays_the_same_match() {
    let dir = TestDir::new();
    dir.write("my-bot/bot.toml", manifest("greedy", ""));
    grade(&dir, "my-bot");
    let page = dir.read("out/feedback/my-bot.html");
    let (_, command) = page.split_once("<code>botyard ").unwrap();
    let again = dir.json(&command.split('<').next().unwrap().replace("&quot;", "'"));
    assert!(digests(&dir, "out").values().any(|digest| again["digest"] == *digest));
}

#[test]
fn a_page_is_written_without_a_match_whose_replay_is_gone() {
    let dir = TestDir::new();
    dir.write("ada/bot.toml", manifest("greedy", ""));
    grade(&dir, "ada");
    std::fs::remove_dir_all(dir.path("out/replays")).unwrap();
    dir.remove("out/feedback/ada.html");
    grade(&dir, "ada");
    assert_contains(&dir.read("out/feedback/ada.html"), "passed 1 of 1 level");
}
