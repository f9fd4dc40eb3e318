//! What `ants` offers a bot's author: its kits, its check and its rerun.

use botyard_referee::{Coaching, Examiner, Kit, Prompter, Report, Seat, program_kits};

use crate::{Ants, Settings, World, check, referee};

impl Coaching for Ants {
    const KITS: &[Kit] = program_kits!("Hive.java");

    fn briefly(usual: Settings) -> Settings {
        Settings { rounds: 5, ..usual }
    }

    async fn check(examiner: &impl Examiner<Self>, report: &mut Report) -> anyhow::Result<()> {
        check::check(examiner, report).await
    }

    async fn rerun(
        seat: &mut Seat<Self>,
        number: usize,
        prompter: &mut impl Prompter<World>,
    ) -> anyhow::Result<()> {
        referee::rerun(seat, number, prompter).await
    }
}
