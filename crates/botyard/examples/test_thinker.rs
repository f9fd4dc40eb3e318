//! A `stdio` hive for the tests of the clock, which uses as much time as it is told to.

mod common;

use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use botyard_link::system::process_cpu_time;
use clap::Parser;
use common::compute;

#[derive(Parser)]
struct Args {
    /// The milliseconds of processor time that it uses for each answer after the first.
    #[arg(long, default_value_t = 0)]
    compute: u64,
    /// The milliseconds that it sleeps before each answer after the first.
    #[arg(long, default_value_t = 0)]
    sleep: u64,
    /// How many more threads it keeps busy from its first answer on.
    #[arg(long, default_value_t = 0)]
    busy_threads: u32,
}

fn main() -> io::Result<()> {
    let args = Args::parse();
    for (round, request) in (1..).zip(io::stdin().lines()) {
        if request?.contains(r#""quit""#) {
            break;
        }
        let used = process_cpu_time().as_millis();
        // One write, so that no pause cuts the line in two.
        io::stderr().write_all(format!("processor time: {used}\n").as_bytes())?;
        if round > 1 {
            thread::sleep(Duration::from_millis(args.sleep));
            compute(Duration::from_millis(args.compute));
        }
        println!(r#"["H","H","H"]"#);
        if round == 1 {
            for _ in 0..args.busy_threads {
                thread::spawn(|| compute(Duration::from_secs(600)));
            }
        }
    }
    Ok(())
}
