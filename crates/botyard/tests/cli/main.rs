//! The `botyard` binary as its users run it: real processes, sockets and files.
#![cfg_attr(not(target_os = "linux"), allow(unused, reason = "fewer tests run there"))]

mod ants;
mod ao_effect;
mod ao_effect_host;
mod aos;
mod arena_scripts;
mod commands;
mod compare;
mod contest;
mod empire;
mod empire_http;
mod grade;
mod harness;
mod host;
mod host_pairing;
mod host_students;
mod input_files;
mod join;
mod kits;
mod output_files;
mod replays;
mod schedule;
mod stored;
mod systems;
mod tournament;
mod verdicts;

// These need a shell, signals, `/proc` or the sandbox.
#[cfg(target_os = "linux")]
mod check;
#[cfg(target_os = "linux")]
mod clock;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod fleet;
#[cfg(target_os = "linux")]
mod handed_in;
#[cfg(target_os = "linux")]
mod kept_runs;
#[cfg(target_os = "linux")]
mod leftovers;
#[cfg(target_os = "linux")]
mod new_game;
#[cfg(target_os = "linux")]
mod privacy;
#[cfg(target_os = "linux")]
mod rerun;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(target_os = "linux")]
mod stopping;
#[cfg(target_os = "linux")]
mod viewer;
