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

fn install_kaggle() {
    if scratch("kaggle/installed").exists() {
        return;
    }
    // Its other games' libraries take gigabytes, and could only slow its start.
    let steps = [
        "python3 -m venv kaggle",
        "kaggle/bin/pip install --no-deps kaggle-environments==1.33.3",
        "kaggle/bin/pip install jsonschema requests numpy",
        "touch kaggle/installed",
    ];
    for step in steps {
        output(&mut command(step));
    }
}

/// Runs the script that plays Kaggle's `rps`, and gives its output.
fn run_kaggle(arguments: &[&str]) -> String {
    let mut python = command("kaggle/bin/python");
    python.arg(here("kaggle_rps.py")).args(arguments).env("NO_PROXY", "*");
    output(&mut python)
}

fn kaggle() {
    install_kaggle();
    let server = Service::start(&myself_as(SERVER), "listening on");
    let url = format!("http://{}/", server.ready_line);
    let [own, theirs] = medians(5, || {
        let their_seconds = run_kaggle(&[&url]).lines().last().unwrap().parse().unwrap();
        let own = each_round(&format!("play empire {url} idle"), |play| cpu(play));
        [own, Duration::from_secs_f64(their_seconds)]
    });
    report("the referee's CPU for an HTTP request, beside Kaggle's rps", times_less(own, theirs));

    let one_round_matches = [
        ("ants", "--set rounds=1"),
        ("empire", "--set rounds=1"),
        ("ao-effect", "--set wait=1s --set duration=1s"),
    ];
    for (name, settings) in one_round_matches {
        let play = format!("play {name} greedy greedy {settings}");
        let [own, theirs] = medians(11, || [time(|| botyard(&play)), time(|| run_kaggle(&[]))]);
        let what = format!("{name}: a one-round command, beside Kaggle's import and make");
        report(&what, times_less(own, theirs));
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
    let mut compare = |how: &str, handle_all: &dyn Fn() -> Duration| {
        let [own, theirs] = medians(3, || {
            let own = handle_all() / MESSAGES;
            let their_seconds = output(&mut node).trim().parse().unwrap();
            [own, Duration::from_secs_f64(their_seconds)]
        });
        let own_rate = 1.0 / own.as_secs_f64();
        let their_rate = 1.0 / theirs.as_secs_f64();
        let factor = own_rate / their_rate;
        let figures = format!("{own_rate:.0} and {their_rate:.0}, {factor:.0} times more");
        report(&format!("Lua messages a second, {how}, beside the real aos"), figures);
    };
    compare("in one process", &within_this_process);
    for together in [256, 8, 1] {
        compare(&format!("{together} to a round trip"), &|| {
            block_on(in_a_child(together)).unwrap()
        });
    }
}

/// A Lua process with a handler, and the messages for it.
struct PingWorkload {
    config: VmConfig,
    script: VmInput,
    pings: Vec<VmInput>,
}

impl PingWorkload {
    fn new() -> Self {
        let to = Id::of_secret(b"bot");
        let from = Id::of_secret(b"peer");
        let content = Arc::new(Content::action("Ping"));
        let ping = |number| {
            VmInput::Message(Message {
                number,
                at: 10 * number,
                from,
                to,
                content: content.clone(),
            })
        };
        Self {
            config: VmConfig::new(to, 1),
            script: VmInput::eval(0, "bot.lua", HANDLER),
            pings: (1..=MESSAGES.into()).map(ping).collect(),
        }
    }
}

/// The time for all the messages as a built-in bot gets them, and as the real aos does here.
fn within_this_process() -> Duration {
    let PingWorkload { config, script, pings } = PingWorkload::new();
    let mut vm = Vm::trusted(&config);
    vm.handle(&script);
    time(|| {
        for ping in &pings {
            assert_eq!(vm.handle(ping).sent.len(), 1);
        }
    })
}

/// The time for all the messages as a user's bot gets them: in a process of its own, under its
/// budgets.
async fn in_a_child(together: usize) -> Duration {
    let PingWorkload { config, script, pings } = PingWorkload::new();
    let mut child = Child::start(&config).await.unwrap();
    child.handle(&[script]).await;
    let started = Instant::now();
    for batch in pings.chunks(together) {
        let handled = child.handle(batch).await;
        assert!(handled.fault.is_none());
        assert!(handled.outputs.iter().all(|output| output.sent.len() == 1));
    }
    started.elapsed()
}
