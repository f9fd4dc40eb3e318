//! A student's result against each opponent, and the problems in those matches.

use std::cmp::Reverse;

use botyard_batch::ProblemKind;
use botyard_batch::grade::{Grades, Level, Opponent, StudentGrade};
use botyard_core::text::counted;
use maud::{Markup, html};

use crate::figures::{fact, milliseconds};
use crate::sentences::{consequence, count_matches, result_facts, why_lost};

/// A bar that is filled to `percent`, with a line at the mark if there is one.
pub fn share_bar(percent: f64, mark: Option<f64>) -> Markup {
    html! {
        svg.share aria-hidden="true" {
            rect width="100%" height="100%" rx="4" {}
            rect.filled width={ (percent) "%" } height="100%" rx="4" {}
            @if let Some(mark) = mark {
                line x1={ (mark) "%" } x2={ (mark) "%" } y1="-40%" y2="140%" {}
            }
        }
    }
}

pub fn levels_section(student: &StudentGrade, grades: &Grades) -> Markup {
    let mark = grades.mark.percent;
    html! {
        section #levels {
            h2 { "The levels" }
            p.quiet {
                "A level is passed with " (mark) "% of the points against its opponent. A draw "
                "counts half. Each map is played from every seat."
            }
            @for (opponent, level) in grades.opponents.iter().zip(&student.levels) {
                (level_result(opponent, level, grades))
            }
        }
    }
}

fn level_result(opponent: &Opponent, level: &Level, grades: &Grades) -> Markup {
    let totals = &level.totals;
    let mut reasons = Vec::from_iter(&totals.losses);
    reasons.sort_by_key(|(_, losses)| Reverse(losses.matches));
    html! {
        .level.is-passed[level.is_passed].is-failed[!level.is_passed] {
            h3 {
                "Against " bdi { (opponent.public_name) } ": " (level.percent()) "% "
                @if level.is_passed {
                    span.badge.won { "Passed" }
                } @else {
                    span.badge.lost { "Not passed" }
                }
                @if level.is_close { " " span.badge.pending { "Close" } }
            }
            (share_bar(level.percent(), Some(grades.mark.percent)))
            dl.facts {
                (result_facts(totals))
                (fact("Maps", level.maps))
                @if totals.replies.count > 0 {
                    (fact("Its slowest reply", milliseconds(totals.replies.slowest_micros)))
                }
            }
            @for (reason, losses) in reasons {
                p { "It lost " (count_matches(losses.matches)) (why_lost(reason)) "." }
            }
            @if level.is_idle {
                p { "A bot that never moves passes no level, whatever its points." }
            }
            @if level.is_close {
                p {
                    "After " (counted(level.maps as usize, "map")) ", this is still so near the "
                    "mark that other maps could give the other outcome."
                }
            } @else if level.maps > grades.mark.first_maps {
                p.quiet { "It was near the mark at first, so it has played more maps." }
            }
        }
    }
}

pub fn problems_section(student: &StudentGrade) -> Markup {
    let totals = &student.totals;
    let matches = count_matches(totals.tally.matches());
    html! {
        @if !totals.problems.is_empty() {
            section #problems {
                h2 { "What went wrong in the matches" }
                @for (&kind, problem) in &totals.problems {
                    .callout.alarm[kind.is_removal()] {
                        p {
                            strong { (kind.label()) } " in " (problem.matches) " of " (matches) ". "
                            (consequence(kind))
                        }
                        @for (_, example) in &problem.examples { (with_output(&example.text)) }
                        @if let Some(cure) = cure(kind) { p { strong { "The cure: " } (cure) } }
                    }
                }
            }
        }
    }
}

/// A sentence, and below it the lines of output that follow it.
pub fn with_output(text: &str) -> Markup {
    let (cause, output) = text.split_once('\n').unwrap_or((text, ""));
    html! {
        p.own-words { (cause) }
        @if !output.is_empty() { pre { (output) } }
    }
}

fn cure(kind: ProblemKind) -> Option<&'static str> {
    Some(match kind {
        ProblemKind::Crashed => {
            "If the output names an error, mend that line. If it names none, your program has \
             ended before the match did. The match below opens at that moment."
        }
        ProblemKind::HandlerError => {
            "The error names its file and its line. The match below opens at that moment."
        }
        ProblemKind::Timeout | ProblemKind::Late => {
            "Your bot is too slow, it waits for something, or it is caught in a loop that does not \
             end. Take out each sleep, and limit the work for one reply. The match below shows \
             what it was sent then."
        }
        ProblemKind::Invalid | ProblemKind::Refused => {
            "In the match below, compare what your bot was sent with what it replied. If it \
             replies on stdout, all that it prints there counts as a reply, so print your own \
             messages to stderr."
        }
        ProblemKind::OverBudget => {
            "Look for a loop that does not end, and for a list or a file that keeps growing."
        }
        ProblemKind::Missed => {
            "Make sure that your bot answers every request, also after an error."
        }
        ProblemKind::Idle | ProblemKind::Silent => {
            "Make sure that your strategy is called, and that its moves are sent."
        }
        ProblemKind::Warning | ProblemKind::Other => return None,
    })
}
