//! Stopping on Ctrl-C or `kill`.

use botyard_referee::StopToken;

use crate::exit::INTERRUPTED;

/// Gives a token that the first signal cancels, so that the bots can be told. A second signal does
/// not wait for that.
pub fn stop_on_signal() -> anyhow::Result<StopToken> {
    let stop = StopToken::new();
    let signalled = stop.clone();
    ctrlc::set_handler(move || {
        if signalled.is_cancelled() {
            std::process::exit(INTERRUPTED.into());
        }
        signalled.cancel();
    })?;
    Ok(stop)
}
