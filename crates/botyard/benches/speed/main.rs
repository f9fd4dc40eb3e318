//! `cargo bench --bench speed` prints the figures of `docs/performance.md`. Names of parts after
//! `--` choose among them.

mod batches;
mod bots;
mod busy;
mod contest;
mod deadline;
mod games;
mod grading;
mod measure;
mod peers;
mod preparing;
mod viewer;
mod wire;

/// The name of each part, and what measures it.
const PARTS: &[(&str, fn())] = &[
    ("wire", wire::run),
    ("peers", peers::run),
    ("games", games::speeds),
    ("growth", games::growth),
    ("sandbox", wire::sandbox),
    ("preparing", preparing::run),
    ("servers", wire::usual_servers),
    ("tournament", batches::tournament),
    ("grade", grading::run),
    ("timeouts", batches::false_timeouts),
    ("busy", busy::run),
    ("fleet", batches::fleet),
    ("contest", contest::run),
    ("deadline", deadline::run),
    ("viewer", viewer::run),
];

/// The allocator is the one that `botyard` itself has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    botyard::run_as_helper_if_asked();
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let helpers = [
        bots::run_as_helper_if_asked,
        busy::run_as_helper_if_asked,
        measure::run_as_helper_if_asked,
    ];
    if helpers.iter().any(|run_if_asked| run_if_asked(&words)) {
        return;
    }
    let names: Vec<_> = PARTS.iter().map(|(name, _)| *name).collect();
    for word in &words {
        assert!(names.contains(&word.as_str()), "choose from {names:?}");
    }
    for (name, run) in PARTS {
        let is_chosen = words.is_empty() || words.iter().any(|word| word == name);
        if is_chosen {
            println!("\n{name}");
            run();
        }
    }
}
