//! `botyard worker`: playing the matches of a fleet.

use botyard_batch::{Resources, fleet};

use crate::registry::registry;
use crate::signals::stop_on_signal;

/// The arguments of `botyard worker`.
#[derive(clap::Args)]
#[command(mut_arg("nats", |nats| nats.required(true)))]
pub struct Args {
    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let stop = stop_on_signal()?;
    Ok(fleet::work(&args.resources, registry(), &stop)?)
}
