//! What `ao-effect` offers a bot's author: its kits, its check and its rerun.

use botyard_core::settings::Span;
use botyard_referee::{Coaching, Examiner, Kit, Prompter, Report, Seat, kit_files};

use crate::{AoEffect, Settings, World, check, referee};

impl Coaching for AoEffect {
    const KITS: &[Kit] = &[
        Kit {
            language: "lua",
            files: kit_files!("lua", "", ["main.lua", "strategy.lua"]),
            support: &[],
            commands: r#"lua = "main.lua""#,
            join: "botyard aos my-bot --load main.lua --connect HOST:PORT",
        },
        Kit::python(kit_files!("python", "", ["main.py", "strategy.py", "websocket_client.py"])),
    ];

    fn briefly(usual: Settings) -> Settings {
        let moment = Span(8 * usual.latency.0);
        Settings { wait: moment, duration: moment, ..usual }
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
