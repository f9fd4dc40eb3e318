//! Beside `kaggle-environments` and the real aos, which are installed from PyPI and npm.

#[path = "../../../aos/tests/real_aos/install.rs"]
mod real_aos;

use std::sync::Arc;
use std::time::{Duration, Instant};

use botyard_aos::{Child, Content, Id, Message, Vm, VmConfig, VmInput};
use botyard_link::block_on;

use crate::bots::SERVER;
use crate::measure::{
    Service, botyard, command, cpu, here, medians, myself_as, output, report, scratch, time,
};
use crate::wire::each_round;

pub fn run() {
    kaggle();
    lua();
}

fn times_less(own: Duration, theirs: Duration) -> String {
    format!("{own:.1?} and {theirs:.1?}, {:.0} times less", theirs.div_duration_f64(own))
}

fn kaggle() {
    // Its other games' libraries take gigabytes, and could only slow its start.
    let steps = [
        "python3 -m venv kaggle",
        "kaggle/bin/pip install --no-deps kaggle-environments==1.33.3",
        "kaggle/bin/pip install jsonschema requests numpy",
        "touch kaggle/installed",
    ];
    for step in steps.iter().filter(|_| !scratch("kaggle/installed").exists()) {
        output(&mut command(step));
    }
    let script = |arguments: &[&str]| {
        output(
            command("kaggle/bin/python")
                .arg(here("kaggle_rps.py"))
                .args(arguments)
                .env("NO_PROXY", "*"),
        )
    };

    let server = Service::start(&myself_as(SERVER), "listening on");
    let url = format!("http://{}/", server.said);
    let [own, theirs] = medians(5, || {
        let seconds = script(&[&url]).lines().last().unwrap().parse().unwrap();
        [
            each_round(&format!("play empire {url} idle"), |play| cpu(play)),
            Duration::from_secs_f64(seconds),
        ]
    });
    report("the referee's CPU for an HTTP request, beside Kaggle's rps", times_less(own, theirs));

    for (game, brief) in
        [("ants", "rounds=1"), ("empire", "rounds=1"), ("ao-effect", "wait=1s --set duration=1s")]
    {
        let play = format!("play {game} greedy greedy --set {brief}");
        let [own, theirs] = medians(11, || [time(|| botyard(&play)), time(|| script(&[]))]);
        report(
            &format!("{game}: a one-round command, beside Kaggle's import and make"),
            times_less(own, theirs),
        );
    }
}

const MESSAGES: u32 = 51_200;
const HANDLER: &str = r#"Count = 0
Handlers.add("ping", Handlers.utils.hasMatchingTag("Action", "Ping"), function(msg)
  Count = Count + 1
  ao.send({ Target = msg.From, Action = "Pong", Data = tostring(Count) })
end)"#;

fn lua() {
    let mut node = command("node");
    node.arg(here("real_aos.mjs")).arg(HANDLER).current_dir(real_aos::install());
    for together in [None, Some(256), Some(8), Some(1)] {
        let [own, theirs] = medians(3, || {
            let own =
                together.map_or_else(within_this_process, |it| block_on(in_a_child(it)).unwrap());
            [own / MESSAGES, Duration::from_secs_f64(output(&mut node).trim().parse().unwrap())]
        });
        let how =
            together.map_or("in one process".to_owned(), |it| format!("{it} to a round trip"));
        let [own_rate, their_rate] = [own, theirs].map(|each| 1.0 / each.as_secs_f64());
        report(
            &format!("Lua messages a second, {how}, beside the real aos"),
            format!("{own_rate:.0} and {their_rate:.0}, {:.0} times more", own_rate / their_rate),
        );
    }
}

fn birth_script_and_pings() -> (VmConfig, VmInput, Vec<VmInput>) {
    let ([to, from], content) =
        ([&b"bot"[..], b"peer"].map(Id::of_secret), Arc::new(Content::action("Ping")));
    let ping = |number| {
        VmInput::Message(Message { number, at: 10 * number, from, to, content: content.clone() })
    };
    (
        VmConfig::new(to, 1),
        VmInput::eval(0, "bot.lua", HANDLER),
        (1..=MESSAGES.into()).map(ping).collect(),
    )
}

/// As the built-in bots get them, and as the real aos does here.
fn within_this_process() -> Duration {
    let (birth, script, pings) = birth_script_and_pings();
    let mut vm = Vm::trusted(&birth);
    vm.react(&script);
    time(|| pings.iter().for_each(|ping| assert_eq!(vm.react(ping).sent.len(), 1)))
}

/// As a user's bot gets them: in a process of its own, under its budgets.
async fn in_a_child(together: usize) -> Duration {
    let (birth, script, pings) = birth_script_and_pings();
    let mut child = Child::start(&birth).await.unwrap();
    child.react(&[script]).await;
    let started = Instant::now();
    for pings in pings.chunks(together) {
        let reactions = child.react(pings).await;
        assert!(reactions.fault.is_none() && reactions.each.iter().all(|it| it.sent.len() == 1));
    }
    started.elapsed()
}
