//! What this server offers to a bot: its languages, its libraries and its limits.

use botyard_bots::TargetGame;
use botyard_link::sandbox::Size;
use botyard_web::figures::fact;
use maud::{Markup, html};

use crate::config::{Config, GameConfig};
use crate::toolchains::{PackageIndex, Survey};
use crate::upload;

pub fn languages_section(game_config: &GameConfig, survey: Option<&Survey>) -> Markup {
    html! {
        section #languages {
            h2 { "Languages and libraries on this server" }
            @if game_config.game.takes_scripts() {
                p {
                    "Lua bots run in the server itself, with "
                    a href="/manual/lua" { "Lua 5.3 and the aos API" } "."
                }
            }
            @match survey {
                None => p.quiet { "The server is looking at what it has. This takes a moment." },
                Some(survey) if !survey.has_sandbox => p.callout {
                    "This server has no sandbox at present, so it runs no uploaded programs. "
                    "Tell the organiser."
                },
                Some(survey) => (toolchains(survey)),
            }
        }
    }
}

fn toolchains(survey: &Survey) -> Markup {
    html! {
        ul.chips {
            @for found in &survey.languages {
                li { strong { (found.language.title) } " " (found.version) }
            }
        }
        p {
            "A build has no network, so put every other library into your zip file. A "
            a href="/manual/bots#bottoml" { code { "bot.toml" } }
            " says how to build and start a bot in any of these languages."
        }
        @if let Some(python) = &survey.python {
            h3 { "Python packages" }
            p #requirements { (requirements_note(python.index)) }
            @if python.packages.is_empty() {
                p { "No package is installed beside the standard library." }
            } @else {
                details #packages {
                    summary { "Installed already: " (python.packages.len()) }
                    ul.chips {
                        @for (name, version) in &python.packages {
                            li { (name) " " span.quiet { (version) } }
                        }
                    }
                }
            }
        }
    }
}

fn requirements_note(index: PackageIndex) -> Markup {
    let file = html! { a href="/manual/bots#python-packages" { code { "requirements.txt" } } };
    let instead =
        html! { " Copy other packages into your folder: " code { "pip install --target . NAME" } };
    html! {
        @match index {
            PackageIndex::Reachable => {
                "You can list packages in a " (file) ". The server installs them from wheels."
            }
            PackageIndex::Unreachable => {
                "The server reaches no package index, so a " (file)
                " can name only what is installed already." (instead)
            }
            PackageIndex::NoPip => {
                "The server has no pip, so a bot cannot have a " (file) "." (instead)
            }
        }
    }
}

pub fn limits_section(config: &Config, game_config: &GameConfig) -> Markup {
    let sandbox = &config.sandbox;
    let replies = game_config.game.referee.reply_limits(&game_config.settings);
    let unpacked = upload::MAX_UNPACKED;
    html! {
        section #limits {
            h2 { "Limits" }
            dl.facts {
                (fact("Time for a reply", format!("{:?}", replies.timeout)))
                (fact("Time to start", format!("{:?}", replies.startup)))
                (fact("CPU time a match", sandbox.max_cpu_time))
                (fact("Memory", sandbox.max_memory))
                (fact("Disk", sandbox.max_disk))
                (fact("Threads", sandbox.max_processes))
                (fact("Network", "none"))
                (fact("Uploads in an hour", config.uploads_per_hour))
                (fact("Size of an upload", Size(upload::MAX_BYTES as u64)))
                (fact("Size once unpacked", Size(unpacked.bytes)))
                (fact("Files in an upload", unpacked.entries))
            }
            p.quiet {
                "A busy server does not make a bot late: "
                a href="/manual/clock" { "the clock" } " counts the bot's own time."
                @if game_config.game.takes_scripts() {
                    " A Lua bot has " a href="/manual/lua#budgets" { "budgets" }
                    " in place of the limits on time, memory, disk and threads."
                }
            }
        }
    }
}
