//! The hosts and bots that the tests of `botyard join` share.

use crate::harness::{NO_HURRY, RunningCommand, TestDir};

pub const QUICK_ARENA: &str = "ao-effect --set latency=20ms --set wait=2s --set duration=2s";

/// A hive that says when it has its first request, and answers once the file `go` exists.
pub const PATIENT_HIVE: &str = r#"
while read -r _; do
    echo asked >&2
    until [ -e go ]; do sleep 0.02; done
    echo '["H","H","H"]'
done
"#;

/// Starts a host, and gives the address from the line that it prints for students.
pub fn start_host(dir: &TestDir, arguments: &str) -> (RunningCommand, String) {
    start_host_at(dir, "127.0.0.1:0", &format!("{arguments} {NO_HURRY}"))
}

pub fn start_host_at(dir: &TestDir, address: &str, arguments: &str) -> (RunningCommand, String) {
    let mut host = dir.start(&format!("botyard host {arguments} --listen {address} --json"));
    let rest = host.wait_for("students can play with: botyard join ");
    let address = rest.strip_suffix(" BOT").unwrap().to_owned();
    (host, address)
}

pub fn join(dir: &TestDir, address: &str, arguments: &str) -> RunningCommand {
    dir.start(&format!("botyard join {address} {arguments} --json"))
}

/// All that a replay's file holds, as text.
pub fn unpacked(dir: &TestDir, path: &str) -> String {
    let bytes = std::fs::read(dir.path(path)).unwrap();
    String::from_utf8(zstd::decode_all(bytes.as_slice()).unwrap()).unwrap()
}
