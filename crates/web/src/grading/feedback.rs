//! The text of a student's page. It has nothing of any other student, and not the grading's seed,
//! from which the maps of a later submission would follow.

use botyard_batch::grade::{Grades, Status, StudentGrade};
use botyard_core::text::counted;
use itertools::Itertools;
use maud::{Markup, html};

use super::check::{check_section, submission_section};
use super::commands::{Commands, OWN_FOLDER};
use super::levels::{levels_section, problems_section, with_output};
use super::telling::{Reason, TellingMatch};

/// The id of the element that holds a match for the viewer.
pub fn answers_id(telling: &TellingMatch) -> String {
    format!("match-{}", telling.record.number)
}

pub fn feedback(
    student: &StudentGrade,
    grades: &Grades,
    commands: &Commands,
    matches: &[TellingMatch],
) -> Markup {
    let review = student.entry.and_then(|entry| Some((entry, entry.review.as_ref()?)));
    html! {
        header { span.brand { "Botyard" } span.quiet { "Feedback on a bot for " (grades.game) } }
        main {
            h1 { bdi { (student.name) } }
            (verdict(student, grades))
            @if student.status == Status::Graded {
                (problems_section(student))
                (levels_section(student, grades))
                (matches_section(matches, commands))
            }
            @if let Some((entry, review)) = review {
                (submission_section(entry, review))
                (check_section(review))
            }
            (next_steps(student, grades, commands))
        }
    }
}

fn verdict(student: &StudentGrade, grades: &Grades) -> Markup {
    let levels = grades.opponents.iter().zip(&student.levels);
    let passed = levels.filter(|(_, level)| level.is_passed);
    let passed = passed.map(|(opponent, _)| &opponent.public_name).join(", ");
    html! {
        @match student.status {
            Status::Graded => p #verdict {
                "Your bot has passed " (student.passed.len()) " of "
                (counted(grades.opponents.len(), "level"))
                @if !passed.is_empty() { ": " bdi { (passed) } }
                "."
            },
            Status::CannotPlay | Status::Missing => {
                p #verdict { "Your submission could not play." }
                #failure.callout.alarm { (with_output(student.problem.as_deref().unwrap_or(""))) }
            }
            // The cause may name the teacher's files.
            Status::Pending => {
                p #verdict { "Your submission has no grade yet." }
                p { "This is no fault of yours. The machine that grades has still to finish it." }
            }
        }
    }
}

fn matches_section(matches: &[TellingMatch], commands: &Commands) -> Markup {
    html! {
        section #matches {
            h2 { "Matches to watch" }
            p.quiet { "Each shows what your bot was sent, what it replied and what it printed." }
            noscript { p.callout { "Save this file and open it in a browser to watch them." } }
            @for telling in matches { (match_to_watch(telling, commands)) }
        }
    }
}

fn match_to_watch(telling: &TellingMatch, commands: &Commands) -> Markup {
    let verdict = telling.record.result.verdict();
    let (title, moment) = match telling.reason {
        Reason::Problem(kind) if kind.is_removal() => (kind.label(), "&fault=last"),
        Reason::Problem(kind) => (kind.label(), "&fault=first"),
        Reason::WorstLoss => ("The worst loss", ""),
        Reason::BestWin => ("The best win", ""),
        Reason::Draw => ("A draw", ""),
    };
    let opponent = &telling.opponent.public_name;
    html! {
        .watch {
            h3 { (title) ", against " bdi { (opponent) } }
            p { (verdict.reason.unwrap_or(verdict.headline)) }
            p.quiet { "The same map and seat: " code { (commands.play(telling)) } }
            button hidden data-answers=(answers_id(telling))
                data-link={ "#seat=" (telling.seat) (moment) } { "Watch" }
        }
    }
}

fn next_steps(student: &StudentGrade, grades: &Grades, commands: &Commands) -> Markup {
    html! {
        section #next {
            h2 { "Trying it yourself" }
            p.quiet {
                "The commands on this page take your bot from a folder called "
                code { (OWN_FOLDER) } "."
                @if commands.needs_more { " Ask your teacher for the other files that were used." }
            }
            @if student.problem.is_some() {
                p { "This checks your bot, and gives the cures:" }
                pre { (commands.check()) }
            }
            p { "This grades it on other maps, and makes a page like this one:" }
            pre { (commands.grade(grades)) }
        }
    }
}
