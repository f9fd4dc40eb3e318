//! What preparing a bot adds to a command, and what a large bot adds to a match.

use std::fs;

use crate::measure::{
    BOTYARD, botyard, clear, command, medians, output, ratio, report, scratch, time,
};

const MODEL_BYTES: usize = 200_000_000;

/// Writes bots of several sizes and forms, which all start with the command `run`.
fn write_bots(run: &str) {
    let manifest = format!("run = {run:?}\nprotocol = 'stdio'\n");
    write("small/bot.toml", &manifest);
    write("built/bot.toml", format!("{manifest}build = 'touch out'"));
    write("large/bot.toml", &manifest);
    write("large/model.bin", vec![7; MODEL_BYTES]);
    write("many/bot.toml", &manifest);
    for number in 0..1000 {
        write(&format!("many/{}/{number}.txt", number % 20), number.to_string());
    }
    for number in 0..10 {
        for bot in ["small", "built", "large"] {
            write(&format!("{bot}/{number}.py"), "pass\n".repeat(1000));
        }
    }
    let commit = "git -C small -c user.name=n -c user.email=e@x commit -m first";
    for step in ["zip -qr small.zip small", "git init small", "git -C small add .", commit] {
        output(command(step).current_dir(scratch("preparing")));
    }
}

pub fn run() {
    clear("preparing");
    let run = shell_words::join([BOTYARD, "bot", "ants", "idle", "--stdio"]);
    write_bots(&run);

    let bare = shell_words::quote(&format!("stdio:{run}")).into_owned();
    let play = |bot: &str| time(|| botyard(&format!("play ants {bot} idle --set rounds=1")));
    for bot in ["small", "built", "small.zip", "small@HEAD", "large", "many"] {
        let [own, other] = medians(41, || [play(&format!("preparing/{bot}")), play(&bare)]);
        report(&format!("a command with `{bot}`, and with the bare program"), ratio(own, other));
    }
    for flag in ["--no-sandbox", "--sandbox"] {
        let each_match = |bot: &str| {
            let flags = format!("{flag} --games 25 --set rounds=1 --jobs 1");
            time(|| botyard(&format!("tournament ants preparing/{bot} idle {flags}"))) / 50
        };
        let [large, small] = medians(7, || [each_match("large"), each_match("small")]);
        report(&format!("a match with and without 200 MB, {flag}"), ratio(large, small));
    }
    clear("preparing");
}

fn write(name: &str, contents: impl AsRef<[u8]>) {
    let path = scratch("preparing").join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}
