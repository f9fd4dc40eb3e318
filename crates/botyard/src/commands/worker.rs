use botyard_batch::{Resources, fleet};

use crate::signals::stop_on_signal;

#[derive(clap::Args)]
#[command(mut_arg("nats", |nats| nats.required(true)))]
pub struct Args {
    #[command(flatten)]
    resources: Resources,
}

pub fn run(Args { resources }: Args) -> anyhow::Result<()> {
    fleet::work(&resources, &stop_on_signal()?)
}
