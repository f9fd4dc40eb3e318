//! Showing on stderr how far a long run has come: a bar in a terminal, or else a line now and then.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressStyle};

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Stderr, for lines that must not run into a bar.
pub struct AboveTheBar;

impl Write for AboveTheBar {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        BARS.suspend(|| io::stderr().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Progress {
    bar: ProgressBar,
    shown: Instant,
}

impl Progress {
    pub fn counting(done: u64, total: u64) -> Self {
        let progress = Self::new("{wide_bar} {pos} of {len} matches, {eta} left", Some(total));
        progress.bar.set_position(done);
        progress.bar.reset_eta();
        progress
    }

    pub fn open_ended() -> Self {
        Self::new("{wide_msg}", None)
    }

    fn new(template: &str, total: Option<u64>) -> Self {
        let style = ProgressStyle::with_template(template).expect("this is a template");
        let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style);
        Self { bar: BARS.add(bar), shown: Instant::now() }
    }

    pub fn count(&mut self) {
        self.bar.inc(1);
        if self.bar.is_hidden() && self.is_due() {
            let (done, total) = (self.bar.position(), self.bar.length().unwrap_or(0));
            tracing::info!("{done} of {total} matches, {} left", HumanDuration(self.bar.eta()));
        }
    }

    pub fn say(&mut self, line: impl FnOnce() -> String) {
        match (self.is_due(), self.bar.is_hidden()) {
            (false, _) => {}
            (true, true) => tracing::info!("{}", line()),
            (true, false) => self.bar.set_message(line()),
        }
    }

    fn is_due(&mut self) -> bool {
        let pause = Duration::from_millis(if self.bar.is_hidden() { 5000 } else { 100 });
        (self.shown.elapsed() >= pause).then(|| self.shown = Instant::now()).is_some()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
