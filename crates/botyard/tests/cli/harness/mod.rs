//! What the tests share: a folder to run commands in, strict JSON, and ways to wait for events.

mod assertions;
mod bots;
mod gate;
mod json;
mod nats;
#[cfg(target_os = "linux")]
mod nats_cluster;
mod network;
mod paths;
mod process;
mod results;
mod secrets;
mod test_dir;
mod waiting;

pub use assertions::{assert_contains, assert_flawless, assert_status};
pub use bots::{
    EMPIRE_ROAD, ENTER_ROUND, SHARED_CLASS_PROBLEMS, ZAP_ARENA, add_prying_hive, python_hive,
    script_bot, zip,
};
pub use gate::Gate;
pub use json::Json;
pub use nats::NatsServer;
#[cfg(target_os = "linux")]
pub use nats_cluster::NatsCluster;
pub use network::{ClosedPort, assert_never_dialled, exchange};
pub use paths::{BOTYARD, repository, shared};
pub use process::{CommandOutput, RunningCommand, run_to_end};
pub use results::{digests, joined_text, recorded_matches};
pub use secrets::{
    TELLTALE_HIVE, TELLTALE_LUA, TELLTALE_PLAYER, assert_has_secrets, assert_no_secrets,
    secrets_in, unpack_export,
};
pub use test_dir::TestDir;
pub use waiting::{LONG_WAIT, NO_HURRY, SHORT_TIMEOUT, eventually, wait_for_some};
