//! Showing on stderr how far a long run has come: a bar in a terminal, or else a line now and then.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressStyle};

/// The least time between two updates of a bar.
const BAR_INTERVAL: Duration = Duration::from_millis(100);
/// The least time between two lines, where there is no terminal.
const LINE_INTERVAL: Duration = Duration::from_secs(5);
/// Work that ends sooner shows no status.
const STATUS_DELAY: Duration = Duration::from_secs(1);

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A writer to stderr whose lines never run into a progress bar.
pub struct AboveTheBar;

impl Write for AboveTheBar {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        BARS.suspend(|| io::stderr().write_all(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Does some work, and shows its status now and then if it takes long.
pub fn with_status<T>(status: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let goes_on_for = |time| finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if !goes_on_for(STATUS_DELAY) {
                return;
            }
            let mut progress = Progress::open_ended();
            progress.show_now(status());
            while goes_on_for(BAR_INTERVAL) {
                progress.show(&status);
            }
        });
        work()
    })
}

/// Shows the progress of one run, until it is dropped.
pub struct Progress {
    bar: ProgressBar,
    last_shown: Instant,
}

impl Progress {
    /// For a run with a known number of matches, which calls [`Self::count_match`].
    pub fn counting(done: u64, total: u64) -> Self {
        let progress = Self::new("{wide_bar} {pos} of {len} matches, {eta} left", Some(total));
        progress.bar.set_position(done);
        progress.bar.reset_eta();
        progress
    }

    /// For a run of unknown length, which calls [`Self::show`].
    pub fn open_ended() -> Self {
        Self::new("{wide_msg}", None)
    }

    fn new(template: &str, total: Option<u64>) -> Self {
        let style = ProgressStyle::with_template(template).expect("this is a template");
        let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
        Self { bar: BARS.add(bar.with_style(style)), last_shown: Instant::now() }
    }

    pub fn count_match(&mut self) {
        self.bar.inc(1);
        if self.bar.is_hidden() && self.is_due() {
            let done = self.bar.position();
            let total = self.bar.length().unwrap_or(0);
            tracing::info!("{done} of {total} matches, {} left", HumanDuration(self.bar.eta()));
            self.last_shown = Instant::now();
        }
    }

    /// Shows a line of status, unless one was shown a moment ago.
    pub fn show(&mut self, status: impl FnOnce() -> String) {
        if self.is_due() {
            self.show_now(status());
        }
    }

    fn show_now(&mut self, status: String) {
        if self.bar.is_hidden() {
            tracing::info!("{status}");
        } else {
            self.bar.set_message(status);
        }
        self.last_shown = Instant::now();
    }

    fn is_due(&self) -> bool {
        let interval = if self.bar.is_hidden() { LINE_INTERVAL } else { BAR_INTERVAL };
        self.last_shown.elapsed() >= interval
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
