//! Holding a series of matches at a known point, so that a test need not race it.

use super::test_dir::TestDir;
use super::waiting::eventually;

/// Makes a bot wait as it starts, once it has been started as often as the test has allowed.
///
/// Botyard starts a bot once to try it, and then once for each match. Play with `--jobs 1`, so that
/// the starts come one by one, and with `NO_HURRY`, so that the waiting bot is not removed.
pub struct Gate<'a> {
    dir: &'a TestDir,
    allowed_starts: usize,
}

impl<'a> Gate<'a> {
    /// A gate that lets no start through yet.
    pub fn new(dir: &'a TestDir) -> Self {
        dir.write("gate/starts", "");
        dir.write("gate/allowed", "0");
        Self { dir, allowed_starts: 0 }
    }

    /// A shell script that waits at the gate, and then becomes `command`.
    pub fn script(&self, command: &str) -> String {
        let starts = self.dir.quoted_path("gate/starts");
        let allowed = self.dir.quoted_path("gate/allowed");
        format!(
            "echo >> {starts}
            number=$(wc -l < {starts})
            until [ $number -le $(cat {allowed}) ]; do sleep 0.02; done
            exec {command}"
        )
    }

    /// Lets this many more starts through.
    pub fn allow(&mut self, starts: usize) {
        self.allowed_starts += starts;
        // The script must never read a file that is half written.
        self.dir.write("gate/next", self.allowed_starts.to_string());
        std::fs::rename(self.dir.path("gate/next"), self.dir.path("gate/allowed")).unwrap();
    }

    /// Lets every start through from now on.
    pub fn open(&mut self) {
        self.allow(1_000_000);
    }

    /// Whether all the allowed starts are used up, and another one has come.
    pub fn is_holding(&self) -> bool {
        self.dir.read("gate/starts").lines().count() > self.allowed_starts
    }

    #[track_caller]
    pub fn wait_until_holding(&self) {
        eventually("a bot waits at the gate", || self.is_holding());
    }
}
