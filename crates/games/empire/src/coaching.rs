//! What `empire` offers a bot's author: its kits, its check and its rerun.

use botyard_referee::{CheckReport, CheckRunner, DevTools, Kit, ReplayFeed, Seat, program_kits};

use crate::{Empire, Settings, World, check, referee};

impl DevTools for Empire {
    const KITS: &[Kit] = program_kits!("Empire.java");

    fn smoke_test_settings(usual: Settings) -> Settings {
        Settings { rounds: 4, ..usual }
    }

    async fn check(
        runner: &impl CheckRunner<Self>,
        report: &mut CheckReport,
    ) -> anyhow::Result<()> {
        check::check(runner, report).await
    }

    async fn rerun(
        seat: &mut Seat<Self>,
        number: usize,
        feed: &mut impl ReplayFeed<World>,
    ) -> anyhow::Result<()> {
        referee::rerun(seat, number, feed).await
    }
}
