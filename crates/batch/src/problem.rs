//! What went wrong with a bot in one match, in a form that can be counted over many.

use botyard_core::replay::{ReplyError, ReplyErrorKind, SeatNotes};
use botyard_core::text::{last_words, names_an_error, printable, shorten};
use botyard_core::{Activity, Fault, Idleness, MatchResult, Status, Symptom};
use serde::{Deserialize, Serialize};

/// So many different problems of one kind are kept, of a match and of a tournament.
pub const MAX_EXAMPLES: usize = 5;
const MAX_TEXT_CHARS: usize = 500;
const MAX_OUTPUT_LINES: usize = 8;
const MAX_OUTPUT_LINE_CHARS: usize = 200;

/// One thing that went wrong with a bot, however often that happened in the match.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub seat: usize,
    pub kind: ProblemKind,
    /// When and how it first happened. Further lines are the end of the bot's output.
    pub text: String,
    /// A number that the repeats of a problem share, although their times and values differ.
    pub key: u32,
}

/// The kinds of problem, the gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemKind {
    Crashed,
    Timeout,
    Invalid,
    OverBudget,
    /// Its Lua code failed, and it played on.
    HandlerError,
    /// A reply did not come in time, and it played on.
    Late,
    /// No whole reply came for another reason, and it played on.
    Missed,
    /// A reply was malformed or illegal, and it played on.
    Refused,
    /// It did no more than the built-in bot `idle`.
    Idle,
    /// It stopped sending messages to the game.
    Silent,
    /// Botyard warned it about a message that it sent.
    Warning,
    /// Only the result's sentence tells of it, as in the folders of the first release.
    Other,
}

impl ProblemKind {
    /// Whether the referee has removed the bot for it.
    pub fn is_removal(self) -> bool {
        matches!(self, Self::Crashed | Self::Timeout | Self::Invalid | Self::OverBudget)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Crashed => "Crashed",
            Self::Timeout => "Timed out",
            Self::Invalid => "Broke the protocol",
            Self::OverBudget => "Went over a limit",
            Self::HandlerError => "Had Lua errors",
            Self::Late => "Replied too late",
            Self::Missed => "Dropped requests",
            Self::Refused => "Had replies refused",
            Self::Idle => "Never moved",
            Self::Silent => "Went silent",
            Self::Warning => "Was warned",
            Self::Other => "Had problems",
        }
    }

    /// The kind for a bot that was removed with this status.
    fn of_removal(status: Status) -> Option<Self> {
        match status {
            Status::Crashed => Some(Self::Crashed),
            Status::Timeout => Some(Self::Timeout),
            Status::Invalid => Some(Self::Invalid),
            Status::OverBudget => Some(Self::OverBudget),
            Status::Finished | Status::Eliminated => None,
        }
    }

    fn of_error(error: &ReplyError) -> Self {
        match error.kind {
            _ if error.symptom == Some(Symptom::HandlerError) => Self::HandlerError,
            ReplyErrorKind::Late => Self::Late,
            ReplyErrorKind::Unreachable | ReplyErrorKind::Dropped => Self::Missed,
            ReplyErrorKind::Refused => Self::Refused,
        }
    }
}

impl Problem {
    fn new(seat: usize, kind: ProblemKind, text: &str, cause: &str) -> Self {
        let text = shorten(&printable(text), MAX_TEXT_CHARS);
        Self { seat, kind, text, key: key_of(cause) }
    }

    /// The different problems of a seat whose match has just been played.
    pub(crate) fn all_of(notes: &SeatNotes) -> Vec<Self> {
        let evidence = &notes.evidence;
        let mut problems = Vec::from_iter(Self::of_removal(notes));
        for error in &notes.reply_errors {
            let kind = ProblemKind::of_error(error);
            let mut of_kind = problems.iter().filter(|problem| problem.kind == kind);
            let is_full = of_kind.clone().count() == MAX_EXAMPLES;
            if is_full || evidence.removal.as_ref().is_some_and(|fault| explains(fault, error)) {
                continue;
            }
            let key = key_of(&error.cause);
            if of_kind.all(|problem| problem.key != key) {
                problems.push(Self::new(notes.seat, kind, &error.problem, &error.cause));
            }
        }
        if evidence.removal.is_none() {
            problems.extend(Self::of_inaction(notes));
        }
        if let Some(warning) = &evidence.first_warning {
            problems.push(Self::new(notes.seat, ProblemKind::Warning, warning, warning));
        }
        problems
    }

    fn of_removal(notes: &SeatNotes) -> Option<Self> {
        let fault = notes.evidence.removal.as_ref()?;
        let kind = ProblemKind::of_removal(fault.status)?;
        let lines = last_words(&fault.output, MAX_OUTPUT_LINES);
        let text = format!("{}: {}", notes.evidence.removal_time, fault.cause);
        // Programs that fail in different ways exit alike.
        let error = lines.iter().rfind(|line| names_an_error(line)).or(lines.last());
        let cause = format!("{} {}", fault.cause, error.unwrap_or(&""));
        let mut problem = Self::new(notes.seat, kind, &text, &cause);
        for line in lines {
            problem.text += "\n";
            problem.text += &shorten(&printable(line), MAX_OUTPUT_LINE_CHARS);
        }
        Some(problem)
    }

    fn of_inaction(notes: &SeatNotes) -> Option<Self> {
        if let Activity::Idle(seen) = &notes.evidence.activity {
            return Some(Self::new(notes.seat, ProblemKind::Idle, seen, seen));
        }
        let Some(Idleness::Silent(silence)) = &notes.evidence.idleness else { return None };
        let text = format!("it {}", notes.remark.as_ref()?);
        let last_action = silence.last_action.as_deref().unwrap_or_default();
        Some(Self::new(notes.seat, ProblemKind::Silent, &text, last_action))
    }

    /// The problem that a result tells of, for a match that was stored without its problems.
    pub(crate) fn of_result(result: &MatchResult, seat: usize) -> Option<Self> {
        let player = &result.players[seat];
        let detail = result.detail_by_name(player).unwrap_or_default();
        // The first release kept a remark only as a sentence, after any on an elimination.
        let is_remarked_on = match player.status {
            Status::Eliminated => result.rules_version == 1 && detail.contains(". It "),
            _ => !detail.is_empty(),
        };
        let other = (player.errors > 0 || is_remarked_on).then_some(ProblemKind::Other);
        let kind = ProblemKind::of_removal(player.status).or(other)?;
        Some(Self::new(seat, kind, &detail, &detail))
    }
}

/// Whether a bot's removal tells of this error too.
fn explains(removal: &Fault, error: &ReplyError) -> bool {
    let may_be_its_end = error.symptom.as_ref().is_some_and(Symptom::may_be_an_exit);
    removal.cause.contains(&error.cause) || may_be_its_end && removal.exit_status.is_some()
}

/// A hash of a cause's plain words and places in the source. It leaves out the numbers, quotes and
/// names of nodes, which differ from one time to the next.
fn key_of(cause: &str) -> u32 {
    let is_plain =
        |word: &str| word.chars().all(char::is_alphabetic) && word.chars().any(char::is_lowercase);
    let is_place = |word: &str| {
        let file_and_line = word.split_once(':');
        file_and_line.is_some_and(|(file, line)| {
            file.contains(char::is_alphabetic) && line.parse::<u32>().is_ok()
        })
    };
    let mut hasher = blake3::Hasher::new();
    for word in cause.split_whitespace() {
        let word = word.trim_end_matches([':', ',', ';', '.']);
        if is_plain(word) || is_place(word) {
            // `1 move` and `2 moves` are the same.
            hasher.update(word.trim_end_matches('s').as_bytes());
        }
    }
    u32::from_le_bytes(*hasher.finalize().as_bytes().first_chunk().expect("a hash has 32 bytes"))
}

#[cfg(test)]
mod tests {
    use botyard_core::ExitStatus;

    use super::*;

    fn error(round: u32, kind: ReplyErrorKind, symptom: Symptom, cause: &str) -> ReplyError {
        let problem = format!("round {round}: {cause}");
        let symptom = Some(symptom);
        ReplyError { input: round, problem, reply: None, kind, symptom, cause: cause.to_owned() }
    }

    fn texts(notes: &SeatNotes) -> Vec<String> {
        Problem::all_of(notes).into_iter().map(|problem| problem.text).collect()
    }

    #[test]
    fn a_mistake_that_is_repeated_with_other_values_is_one_problem() {
        let illegal = |round, cause| error(round, ReplyErrorKind::Refused, Symptom::Illegal, cause);
        let reply_errors = vec![
            illegal(1, "unit 3 cannot reach \"B\" in 1 move"),
            illegal(2, "unit 14 cannot reach \"C7\" in 2 moves"),
            illegal(3, "there is no unit 5"),
        ];
        let expected =
            ["round 1: unit 3 cannot reach \"B\" in 1 move", "round 3: there is no unit 5"];
        assert_eq!(texts(&SeatNotes { reply_errors, ..SeatNotes::default() }), expected);
    }

    #[test]
    fn errors_on_different_lines_are_different_problems() {
        assert_ne!(key_of("main.lua:3: no enemy"), key_of("main.lua:9: no enemy"));
        assert_eq!(key_of("main.lua:3: no enemy at 4"), key_of("main.lua:3: no enemy at 17"));
    }

    #[test]
    fn a_crash_is_told_once_with_the_lines_of_its_output() {
        let closed = error(3, ReplyErrorKind::Dropped, Symptom::Closed, "it closed the connection");
        let mut notes = SeatNotes { reply_errors: vec![closed], ..SeatNotes::default() };
        let fault = Fault::new(Status::Crashed, "it exited").with_output("one\n\n  two\n".into());
        notes.evidence.removal = Some(Fault { exit_status: Some(ExitStatus::Exited(1)), ..fault });
        notes.evidence.removal_time = "in round 3".to_owned();
        notes.evidence.activity = Activity::Idle("it only passed".to_owned());
        assert_eq!(texts(&notes), ["in round 3: it exited\none\n  two"]);
    }
}
