//! The `botyard` binary as its users run it: real processes, sockets and files.

mod ants;
mod ao_effect;
mod ao_effect_host;
mod aos;
mod check;
mod commands;
mod compare;
mod contest;
mod empire;
mod empire_http;
mod faults;
mod fleet;
mod handed_in;
mod harness;
mod host;
mod input_files;
mod kits;
mod leftovers;
mod new_game;
mod replays;
mod rerun;
mod sandbox;
mod stored;
mod tournament;
mod verdicts;
mod viewer;
