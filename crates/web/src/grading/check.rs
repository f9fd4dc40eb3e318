//! What a student's page says about the files, the build and the check.

use botyard_batch::grade::{CheckedStep, Entry, Review, StepOutcome};
use maud::{Markup, html};

pub fn submission_section(entry: &Entry, review: &Review) -> Markup {
    html! {
        section #submission {
            h2 { "What you handed in" }
            p { code { bdi { (entry.label) } } }
            @if let Some(recognised) = &review.recognised { p { "Botyard " (recognised) "." } }
            @if entry.is_starter_kit {
                p.callout.calm { "Its strategy is that of the starter kit, unchanged." }
            }
            @if !review.build_output.is_empty() {
                details { summary { "What the build printed" } pre { (review.build_output) } }
            }
        }
    }
}

pub fn check_section(review: &Review) -> Markup {
    html! {
        @if !review.steps.is_empty() {
            section #check {
                h2 { "The check of the protocol" }
                ul.steps { @for step in &review.steps { li { (checked_step(step)) } } }
            }
        }
    }
}

fn checked_step(step: &CheckedStep) -> Markup {
    let quotes = [("Sent to it", &step.sent), ("Its reply", &step.got)];
    html! {
        @match step.outcome {
            StepOutcome::Passed => span.badge.won { "Passed" },
            StepOutcome::Warning => span.badge.pending { "Warning" },
            StepOutcome::Failed => span.badge.lost { "Failed" },
        }
        " It " (step.name) "."
        @if let Some(problem) = &step.problem {
            .callout.alarm[step.outcome == StepOutcome::Failed] {
                p.own-words { strong { "What happened: " } (problem) }
                @if let Some(log) = &step.log { pre { (log) } }
                @if let Some(cure) = &step.cure { p.own-words { strong { "The cure: " } (cure) } }
                @for (title, text) in quotes {
                    @if let Some(text) = text { details { summary { (title) } pre { (text) } } }
                }
            }
        }
    }
}
