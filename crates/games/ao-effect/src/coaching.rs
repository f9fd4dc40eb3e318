//! What `ao-effect` offers a bot's author: its kits, its check and its rerun.

use botyard_core::settings::DurationSetting;
use botyard_referee::{CheckReport, CheckRunner, DevTools, Kit, ReplayFeed, Seat, kit_files};

use crate::{AoEffect, Settings, World, check, referee};

impl DevTools for AoEffect {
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

    fn smoke_test_settings(usual: Settings) -> Settings {
        let moment = DurationSetting(8 * usual.latency.0);
        Settings { wait: moment, duration: moment, ..usual }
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
