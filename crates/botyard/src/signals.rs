use botyard_runner::StopToken;

/// The first Ctrl-C or `kill` lets the bots be told; a second one does not wait for that.
pub fn stop_on_signal() -> anyhow::Result<StopToken> {
    let stop = StopToken::new();
    let signalled = stop.clone();
    ctrlc::set_handler(move || {
        if signalled.is_cancelled() {
            std::process::exit(130);
        }
        signalled.cancel();
    })?;
    Ok(stop)
}
