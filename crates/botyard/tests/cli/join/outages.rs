//! Lost connections, stopped programs and late replies, and what a result says of each.

#[cfg(unix)]
use rustix::process::Signal;

use super::proxy::Proxy;
use super::setup::{PATIENT_HIVE, join, start_host, start_host_at};
use crate::harness::{TestDir, assert_flawless, assert_status, eventually, recorded_matches};

const PATIENT_BOT: &str = "'Ada=stdio:sh hive.sh'";

fn dir_with_patient_hive() -> TestDir {
    let dir = TestDir::new();
    dir.write("hive.sh", PATIENT_HIVE);
    dir
}

fn wait_for_first_result(dir: &TestDir) {
    eventually("the host has a result", || !recorded_matches(dir, "class").is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn a_lost_connection_is_named_in_the_result_which_the_student_gets_once_she_is_back() {
    let dir = dir_with_patient_hive();
    let (_host, address) = start_host(&dir, "ants idle --set rounds=3 --matches 2 --out class");
    let wifi = Proxy::to(&address);
    let mut student = join(&dir, &wifi.address, PATIENT_BOT);
    student.wait_for("[Ada] asked");
    wifi.cut();
    student.wait_for("trying to join again");
    dir.write("go", "");
    wait_for_first_result(&dir);
    wifi.lead_to(&address);

    let results = student.finish().json_lines();
    assert_status(&results[0], 1, "timeout", "the connection to its machine was lost");
    assert_flawless(&results[1], 1);
    assert_eq!(results[1]["players"][1]["name"], "Ada");
}

#[test]
#[cfg(target_os = "linux")]
fn a_student_comes_back_when_the_host_is_killed_and_when_it_is_stopped() {
    let dir = TestDir::new();
    let (mut host, address) = start_host(&dir, "ants");
    let wifi = Proxy::to(&address);
    let mut student = join(&dir, &wifi.address, "greedy");
    for (signal, words) in [(Signal::KILL, "is lost"), (Signal::INT, "the host was stopped")] {
        host.wait_for("waiting (1)");
        host.signal(signal);
        student.wait_for(words);
        wifi.cut();
        let address;
        (host, address) = start_host(&dir, "ants");
        wifi.lead_to(&address);
    }
    host.wait_for("waiting (1)");

    let (_other, address) = start_host(&dir, "empire");
    wifi.cut();
    wifi.lead_to(&address);
    student.finish().assert_failed(1, "the host now plays empire");
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_in_a_match_ends_the_bot_and_the_result_says_who_stopped_it() {
    let dir = TestDir::new();
    dir.write("hive.sh", format!("echo $$ > pid\n{PATIENT_HIVE}"));
    let (host, address) = start_host(&dir, "ants idle --set rounds=3 --matches 1");
    let mut student = join(&dir, &address, PATIENT_BOT);
    student.wait_for("[Ada] asked");
    student.signal(Signal::INT);
    student.finish().succeeded();
    assert!(!std::fs::exists(format!("/proc/{}", dir.read("pid").trim())).unwrap());
    assert_status(&host.finish().json(), 1, "timeout", "its owner stopped `botyard join`");
}

#[test]
fn a_slow_bot_is_late_by_its_own_fault_and_plays_on() {
    let dir = TestDir::new();
    let flags = "ants idle --set rounds=4 --matches 1 --set timeout=6s --set startup=180s";
    let (_host, address) = start_host_at(&dir, "127.0.0.1:0", flags);
    let result = join(&dir, &address, "'Ada=run:test_hive --fault ignore'").finish().json();
    assert_eq!(result["players"][1]["status"], "finished");
    let detail = "Ada made 1 error, the first in round 3: no reply within 6s";
    assert_eq!(result["players"][1]["detail"], detail);
}

#[test]
#[cfg(target_os = "linux")]
fn a_stalled_network_is_not_called_the_bots_fault_and_swallows_no_replay() {
    let dir = dir_with_patient_hive();
    let flags = "ants idle --out class --set timeout=1s --set startup=5s";
    let (_host, address) = start_host_at(&dir, "127.0.0.1:0", flags);
    let wifi = Proxy::to(&address);
    let mut student = join(&dir, &wifi.address, &format!("{PATIENT_BOT} --matches 1"));
    student.wait_for("[Ada] asked");
    wifi.set_stalled(true);
    dir.write("go", "");
    wait_for_first_result(&dir);
    wifi.cut();
    wifi.set_stalled(false);
    wifi.lead_to(&address);
    let advice = "so the network or that machine may be at fault";
    assert_status(&student.finish().json(), 1, "timeout", advice);
}
