//! Running `botyard check`, and looking at the steps that did not pass.

use crate::harness::{Json, NO_HURRY, TestDir, assert_contains, run_to_end};

/// The time limits of a check that is meant to fail. Many mistakes show only as silence, which a
/// test must sit through.
const TIME_LIMITS: &str = "--set startup=5s --set timeout=3s";

/// A step of the check that failed or gave a warning.
#[derive(Debug)]
pub struct Finding(pub Json);

impl Finding {
    #[track_caller]
    pub fn shows(&self, field: &str, text: &str) -> &Self {
        assert_contains(self.0[field].text(), text);
        self
    }

    /// Checks that a field has text, but not this one.
    #[track_caller]
    pub fn lacks(&self, field: &str, text: &str) {
        assert!(!self.0[field].text().contains(text), "{}", self.0);
    }

    #[track_caller]
    pub fn has_no_cure(&self) {
        assert!(self.0["cure"].is_null(), "{}", self.0);
    }
}

/// The steps that do not pass. `arguments` are the game, and any flags.
pub fn findings(dir: &TestDir, arguments: &str, bot: &str) -> Vec<Finding> {
    let mut command = dir.command(&format!("botyard check {TIME_LIMITS} --json {arguments}"));
    command.arg(bot).env_remove("PYTHONUNBUFFERED");
    let output = run_to_end(command);
    assert!(!output.stdout.is_empty(), "{output:?}");
    let report = Json::parse(&output.stdout);
    let steps = report["checks"].items();
    let is_ok = steps.iter().all(|step| step["ok"] == true);
    assert_eq!(report["ok"], is_ok);
    assert_eq!(output.code, Some(if is_ok { 0 } else { 1 }));
    steps.iter().filter(|step| !step["detail"].is_null()).cloned().map(Finding).collect()
}

#[track_caller]
pub fn assert_passes(dir: &TestDir, arguments: &str, bot: &str) {
    let found = findings(dir, &format!("{arguments} {NO_HURRY}"), bot);
    assert!(found.is_empty(), "{bot}: {found:?}");
}

/// The first finding, which must be a failure of this step.
#[track_caller]
pub fn failure(dir: &TestDir, arguments: &str, bot: &str, step: &str) -> Finding {
    let mut found = findings(dir, arguments, bot);
    assert!(!found.is_empty(), "{bot} passed");
    assert_eq!(found[0].0["name"], step, "{bot}: {found:?}");
    assert_eq!(found[0].0["ok"], false, "{bot}: {found:?}");
    found.remove(0)
}

/// The only finding, which must be a warning at this step.
#[track_caller]
pub fn warning(dir: &TestDir, arguments: &str, bot: &str, step: &str) -> Finding {
    let mut found = findings(dir, arguments, bot);
    assert_eq!(found.len(), 1, "{bot}: {found:?}");
    assert_eq!(found[0].0["name"], step, "{bot}: {found:?}");
    assert_eq!(found[0].0["ok"], true, "{bot}: {found:?}");
    found.remove(0)
}
