//! The class at a glance, for the teacher.

use botyard_batch::grade::{Grades, Level, Note, Status, StudentGrade, summary_of};
use botyard_core::text::counted;
use itertools::Itertools;
use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::levels::share_bar;
use crate::figures::fact;
use crate::page;

const ESCAPED_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-');

pub fn overview(grades: &Grades) -> String {
    let title = format!("Grades for {}", grades.game);
    let mark = grades.mark;
    let body = html! {
        header { span.brand { "Botyard" } span.quiet { "For the teacher: it names every student" } }
        main {
            h1 { (title) }
            p.quiet {
                "A level is passed with " (mark.percent) "% of the points on "
                (counted(mark.first_maps as usize, "map")) ", or on up to " (mark.most_maps)
                " if the result is near that. The seed is " (grades.seed.0) "."
            }
            (warnings(grades))
            (summary(grades))
            (students(grades))
            (same_code(grades))
        }
    };
    page::overview(&title, body)
}

fn warnings(grades: &Grades) -> Markup {
    let pending = grades.count(Status::Pending);
    html! {
        @if pending > 0 {
            p #pending.callout.alarm {
                "There is no grade yet for " (counted(pending, "student")) ". The table says why."
            }
        }
        @for warning in grades.warnings() { p.callout { (warning) } }
    }
}

fn summary(grades: &Grades) -> Markup {
    let students = grades.count_students();
    let statuses = [
        ("Have played", Status::Graded),
        ("Could not play", Status::CannotPlay),
        ("Handed in nothing", Status::Missing),
        ("Not graded yet", Status::Pending),
    ];
    html! {
        section #summary {
            .summary {
                @for opponent in &grades.against {
                    @let passed = grades.count_passed(opponent);
                    .is-passed {
                        strong { (passed) } " of " (students) " passed " bdi { (opponent) }
                        (share_bar(100.0 * passed as f64 / students.max(1) as f64, None))
                    }
                }
            }
            dl.facts {
                @for (label, status) in statuses {
                    @if grades.count(status) > 0 { (fact(label, grades.count(status))) }
                }
            }
        }
    }
}

fn students(grades: &Grades) -> Markup {
    html! {
        section #students {
            .scrolls { table.class.names-first {
                thead { tr {
                    th.text scope="col" { "Student" }
                    @for opponent in &grades.against { th scope="col" { bdi { (opponent) } } }
                    th.text scope="col" { "Problem and notes" }
                } }
                tbody { @for student in &grades.students { (row(student, grades)) } }
            } }
            p.quiet { "A name leads to the page that you can send to that student." }
        }
    }
}

fn row(student: &StudentGrade, grades: &Grades) -> Markup {
    let is_pending = student.status == Status::Pending;
    html! {
        tr {
            th.text scope="row" title=[student.submission] { (name(student)) }
            @for level in &student.levels { (result_cell(level)) }
            @for _ in student.levels.len()..grades.against.len() { td.quiet { "–" } }
            td.text.remarks {
                @if let Some(problem) = &student.problem {
                    p.bad[!is_pending] { (summary_of(problem)) }
                }
                @for note in student.notes() {
                    p.quiet {
                        @if let Note::SameCode(others) = note {
                            a href="#same-code" {
                                "the same source code as " (counted(others.len(), "other"))
                            }
                        } @else {
                            (note)
                        }
                    }
                }
            }
        }
    }
}

fn name(student: &StudentGrade) -> Markup {
    let link = student.feedback.as_ref().map(|path| utf8_percent_encode(path, ESCAPED_IN_A_PATH));
    html! {
        @if let Some(link) = link {
            a href=(link) { bdi { (student.name) } }
        } @else {
            bdi { (student.name) }
        }
    }
}

fn result_cell(level: &Level) -> Markup {
    let maps = counted(level.maps as usize, "map");
    html! {
        td.result.is-passed[level.is_passed].is-failed[!level.is_passed] title=(maps) {
            @if level.is_close { span.badge.pending { "close" } " " }
            (level.percent()) "% " @if level.is_passed { "✓" } @else { "✗" }
        }
    }
}

fn same_code(grades: &Grades) -> Markup {
    let alike = grades.students.iter().filter(|student| !student.same_as.is_empty());
    let by_code = alike.into_group_map_by(|student| student.entry.map(|entry| &entry.code));
    let groups = by_code.into_values().sorted_by_key(|group| group[0].name.clone());
    html! {
        @if groups.len() > 0 {
            section #same-code {
                h2 { "The same source code" }
                p.quiet {
                    "In each group, the source files differ at most in their names, line ends and "
                    "blank lines, and in the bot's name. That can have many reasons, such as "
                    "teamwork or an example from a lesson. It changes no grade."
                }
                ul { @for group in groups { li {
                    @for (index, student) in group.iter().enumerate() {
                        @if index > 0 { " · " }
                        (name(student))
                    }
                    @if group[0].starter_kit { span.quiet { " (the starter kit)" } }
                } } }
            }
        }
    }
}
