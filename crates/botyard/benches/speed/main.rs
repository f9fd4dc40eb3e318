//! `cargo bench --bench speed` prints the figures of `docs/performance.md`. Names of parts after
//! `--` choose among them.

mod batches;
mod bots;
mod contest;
mod games;
mod measure;
mod peers;
mod preparing;
mod wire;

use std::process::Command;

const PARTS: &[(&str, fn())] = &[
    ("wire", wire::run),
    ("peers", peers::run),
    ("games", games::speeds),
    ("growth", games::growth),
    ("sandbox", wire::sandbox),
    ("preparing", preparing::run),
    ("servers", wire::usual_servers),
    ("tournament", batches::tournament),
    ("timeouts", batches::false_timeouts),
    ("fleet", batches::fleet),
    ("contest", contest::run),
    ("viewer", viewer),
];

/// As in `botyard` itself.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    botyard_runner::take_over_if_asked();
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    if bots::take_over_if_asked(&words) || measure::take_over_if_asked(&words) {
        return;
    }
    let names = Vec::from_iter(PARTS.iter().map(|(name, _)| *name));
    assert!(words.iter().all(|word| names.contains(&&**word)), "choose from {names:?}");
    for (name, run) in
        PARTS.iter().filter(|(name, _)| words.is_empty() || words.iter().any(|it| it == name))
    {
        println!("\n{name}");
        run();
    }
}

/// Its figures come from a real browser.
fn viewer() {
    let mut install = Command::new("npm");
    install
        .args(["install", "--silent", "--no-package-lock"])
        .current_dir(measure::here("../../../.."));
    measure::output(&mut install);
    let mut node = Command::new("node");
    print!(
        "{}",
        measure::output(
            node.arg(measure::here("../../tests/browser/bench.mjs"))
                .env("BOTYARD", measure::BOTYARD)
        )
    );
}
