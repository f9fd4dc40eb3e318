//! A student whose machine accepts no connection, in network namespaces of the test's own.

use super::setup::QUICK_ARENA;
use crate::harness::{NO_HURRY, RunningCommand, TestDir, assert_contains, assert_flawless};

const HOST_IP: &str = "192.0.2.1";
const STUDENT_IP: &str = "192.0.2.2";
const PORT: u16 = 61111;

/// Two machines on one cable. The student's sends no packet but to the host's port, so it answers
/// nobody who dials it.
struct Classroom {
    /// Each of these processes keeps one machine's namespace.
    host: RunningCommand,
    student: RunningCommand,
}

impl Classroom {
    fn new(dir: &TestDir) -> Self {
        let keep = "sh -c 'ip link set lo up && echo ready >&2 && exec sleep 600'";
        let mut host = dir.start(&format!("unshare --map-root-user --net {keep}"));
        host.wait_for("ready");
        let mut student = dir.start(&on(&host, &format!("unshare --net {keep}")));
        student.wait_for("ready");
        let other_end = format!("peer name wifi netns {}", student.child.id());
        let steps = [
            (&host, format!("ip link add name room type veth {other_end}")),
            (&host, format!("ip address add {HOST_IP}/24 dev room")),
            (&host, "ip link set room up".to_owned()),
            (&student, format!("ip address add {STUDENT_IP}/24 dev wifi")),
            (&student, "ip link set wifi up".to_owned()),
            (&student, format!("ip rule add pref 1 ipproto tcp dport {PORT} table main")),
            (&student, format!("ip rule add pref 2 to {HOST_IP} ipproto tcp blackhole")),
        ];
        for (machine, step) in steps {
            dir.start(&on(machine, &step)).finish().succeeded();
        }
        Self { host, student }
    }

    fn start_host(&self, dir: &TestDir, arguments: &str) -> RunningCommand {
        let command = format!("botyard host {arguments} --listen 0.0.0.0:{PORT} {NO_HURRY} --json");
        let mut host = dir.start(&on(&self.host, &command));
        host.wait_for(&format!("botyard join {HOST_IP}:{PORT} BOT"));
        host
    }
}

/// The command line that runs a command on a machine.
fn on(machine: &RunningCommand, command: &str) -> String {
    let id = machine.child.id();
    format!("nsenter --target {id} --user --net --preserve-credentials {command}")
}

#[test]
#[ignore = "needs user namespaces and iproute2"]
fn a_bot_that_accepts_no_connection_plays_every_game_through_join() {
    let dir = TestDir::new();
    let room = Classroom::new(&dir);
    let games = [
        ("ants --set rounds=20", "run:test_hive"),
        ("empire --set rounds=3", "run:botyard bot empire greedy"),
        (QUICK_ARENA, "greedy"),
    ];
    for (game, bot) in games {
        let host = room.start_host(&dir, &format!("{game} idle --matches 2"));
        let command = format!("botyard join {HOST_IP}:{PORT} 'Ada={bot}' --json");
        let results = dir.start(&on(&room.student, &command)).finish().json_lines();
        assert_eq!(results.len(), 2);
        for result in results {
            assert_flawless(&result, 1);
            dir.json(&format!("verify {}", result["replay"]));
        }
        assert_contains(host.finish().json_lines()[0]["addresses"][1].text(), STUDENT_IP);
    }
}

#[test]
#[ignore = "needs user namespaces and iproute2"]
fn the_same_bot_cannot_register_by_itself_and_the_host_points_to_join() {
    let dir = TestDir::new();
    let room = Classroom::new(&dir);
    let mut host = room.start_host(&dir, "ants idle");
    let command = format!("botyard bot ants greedy --discovery {HOST_IP}:{PORT}");
    let _hive = dir.start(&on(&room.student, &command));
    let advice = "NAT or a firewall may be in the way, and `botyard join` gets past both";
    assert_contains(&host.wait_for("still trying to reach greedy"), advice);
}
