//! The mistakes of Lua bots.

use super::findings::{Finding, assert_passes, failure, findings, warning};
use crate::harness::TestDir;

const ASKS_ONCE: &str =
    "Handlers.add('Tick', function() Send({ Target = Game, Action = 'GetGameState' }) end)";

#[track_caller]
fn fails(code: &str, step: &str) -> Finding {
    let dir = TestDir::new();
    dir.write("bot.lua", code);
    failure(&dir, "ao-effect", "bot.lua", step)
}

#[test]
fn the_cure_for_not_loading_depends_on_the_cause() {
    fails("Handlers.add('Tick', function()", "loads")
        .shows("problem", "bot.lua:1: 'end' expected")
        .shows("cure", "syntax error");
    fails("while true do end", "loads").shows("cure", "endless loop");
}

#[test]
fn silence_is_blamed_on_an_error_only_if_there_was_one() {
    fails(ASKS_ONCE, "keeps playing")
        .shows("problem", "went silent at 0:00")
        .shows("cure", "acts only when a message arrives");

    let dir = TestDir::new();
    let fails_on_state = "Handlers.add('GameState', function() x.y = 1 end)";
    dir.write("bot.lua", format!("{ASKS_ONCE}\n{fails_on_state}"));
    let [error, silence] = findings(&dir, "ao-effect", "bot.lua").try_into().unwrap();
    error.shows("name", "without errors").shows("problem", "bot.lua:2: attempt to index");
    silence.shows("problem", "and then came that error").shows("cure", "at an error");
}

#[test]
fn a_removal_is_reported_even_after_an_error_in_a_handler() {
    let endless = "Handlers.add('Tick', function() while true do end end)";
    fails(endless, "stays in the match").shows("cure", "endless loop");

    let dir = TestDir::new();
    let fails_first = "Handlers.add('Announcement', function() x.y = 1 end)";
    dir.write("bot.lua", format!("{fails_first}\n{endless}"));
    let [_error, removal] = findings(&dir, "ao-effect", "bot.lua").try_into().unwrap();
    removal.shows("name", "stays in the match");
}

#[test]
fn a_lua_bot_is_not_blamed_for_its_own_words_or_for_a_long_latency() {
    let dir = TestDir::new();
    let greedy = dir.stdout("bot ao-effect greedy");
    dir.write("bot.lua", format!("print('warning: low on energy')\n{greedy}"));
    assert_passes(&dir, "ao-effect --set latency=3s", "bot.lua");
}

/// A bot that keeps asking for the state, and runs this code each time that it comes.
fn on_each_state(code: &str) -> String {
    let again = "Send({ Target = ao.id, Action = 'Tick' })";
    format!("{ASKS_ONCE}\nHandlers.add('GameState', function() {code} {again} end)")
}

/// Checks a bot that keeps sending the game a message with these tags.
#[track_caller]
fn warns_of_actions(dir: &TestDir, arguments: &str, tags: &str) -> Finding {
    dir.write("bot.lua", on_each_state(&format!("Send({{ Target = Game, {tags} }})")));
    warning(dir, arguments, "bot.lua", "moves or attacks")
}

#[test]
fn an_action_that_the_game_refuses_does_not_count() {
    let warns = |tags| warns_of_actions(&TestDir::new(), "ao-effect", tags);
    warns("Action = 'PlayerMove', Direction = 'North'")
        .shows("problem", "Invalid direction.")
        .shows("got", "North")
        .shows("cure", "Up, Down, Left");
    warns("Action = 'PlayerAttack', Energy = '5'").shows("cure", "the tag AttackEnergy");
    warns("Action = 'PlayerAttack', AttackEnergy = '500'").shows("problem", "Not enough energy.");
}

#[test]
fn an_arena_scripts_refusal_is_shown_without_a_cure() {
    let dir = TestDir::new();
    let refuse = "Send({ Target = msg.From, Action = 'Move-Failed', Reason = 'It is icy.' })";
    dir.write("ice.lua", format!("Handlers.add('PlayerMove', function(msg) {refuse} end)"));
    warns_of_actions(&dir, "ao-effect --arena ice.lua", "Action = 'PlayerMove', Direction = 'Up'")
        .shows("problem", "It is icy.")
        .has_no_cure();
}

#[test]
fn a_bot_that_waits_is_told_for_how_long_it_was_watched() {
    let dir = TestDir::new();
    dir.write("bot.lua", on_each_state(""));
    warning(&dir, "ao-effect", "bot.lua", "moves or attacks")
        .shows("problem", "seconds of play for which it was watched")
        .shows("cure", "If it waits");
}

#[test]
fn a_single_file_that_requires_its_neighbour_is_told_to_name_the_folder() {
    let dir = TestDir::new();
    dir.write("bot/strategy.lua", dir.stdout("bot ao-effect greedy"));
    dir.write("bot/main.lua", "require('strategy')");
    failure(&dir, "ao-effect", "bot/main.lua", "loads").shows("cure", "name the folder");
    assert_passes(&dir, "ao-effect", "bot");

    dir.write("bot/main.lua", "Handlers.add('Tick', function() require('Strategy') end)");
    failure(&dir, "ao-effect", "bot", "handles its messages without errors")
        .shows("cure", "Its other Lua files are `strategy.lua`.");
}
