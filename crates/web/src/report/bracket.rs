//! A knockout's bracket: a table with a column for each round, whose lines the style sheet draws.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use botyard_batch::tournament::System;
use botyard_stats::pairing::Table;
use botyard_stats::schedule::{Advance, Round, Schedule};
use maud::{Markup, html};

use super::context::ReportContext;
use super::rounds::{POINTS, explain_tie, table_card};

/// More rounds would not fit side by side. The last ones then come first, and the rest in parts.
const MAX_ROUNDS_IN_ONE: usize = 5;
const LAST_ROUNDS: usize = 3;
/// With more tables than this in the first round, the parts are folded away.
const MAX_OPEN_TABLES: usize = 32;

/// Where a bot went out of a knockout.
pub struct Exit {
    pub round: usize,
    /// The winner of its table.
    pub winner: usize,
}

/// All rounds of a knockout, also those whose bots are not known yet. They are counted from 0.
struct Bracket<'a> {
    context: &'a ReportContext<'a>,
    schedule: Schedule<'a>,
    known_rounds: Vec<Round>,
    /// For each table after the first round, the places in the round before that lead to it.
    later_rounds: Vec<Vec<Table>>,
}

/// One table of a round, in the grid.
struct Cell {
    round: usize,
    table: usize,
    /// The number of tables of the first round that lead to it.
    rows: usize,
    /// Whether the line to the next round joins a table above it, and one below it.
    joins_above: bool,
    joins_below: bool,
}

pub fn bracket(context: &ReportContext) -> Markup {
    let schedule = context.results.schedule();
    let known_rounds = schedule.rounds();
    let Some(first) = known_rounds.first() else { return html! {} };
    let later_rounds = schedule.later_knockout_rounds(first);
    let bracket = Bracket { context, schedule, known_rounds, later_rounds };
    let last = bracket.later_rounds.len();
    let split = if last < MAX_ROUNDS_IN_ONE { 0 } else { last + 1 - LAST_ROUNDS };
    html! {
        section #bracket {
            h2 { "Bracket " span.quiet { (POINTS) } }
            (bracket.tree(split..=last, 0))
            @if let Some(before) = split.checked_sub(1) { (bracket.early_parts(before)) }
        }
    }
}

impl Bracket<'_> {
    /// A tree for each table of this round, with all the rounds before it.
    fn early_parts(&self, round: usize) -> Markup {
        html! {
            @for table in 0..self.table_count(round) {
                details.round open[self.table_count(0) <= MAX_OPEN_TABLES] {
                    summary {
                        "Rounds 1 to " (round + 1) ", part " (table + 1)
                        @if let Some(winner) = self.winner(round, table) {
                            " " span.quiet { "won by " (self.context.name(winner)) }
                        }
                    }
                    (self.tree(0..=round, table))
                }
            }
        }
    }

    /// One table of the last of these rounds with its winner, and the tables that lead to it.
    fn tree(&self, rounds: RangeInclusive<usize>, table: usize) -> Markup {
        let last = *rounds.end();
        let final_round = self.later_rounds.len();
        let rows = self.rows(Cell::new(last, table), *rounds.start());
        let winner = html! {
            @if let Some(winner) = self.winner(last, table) {
                .table.champion[last == final_round] { span { (self.context.bot_link(winner)) } }
            } @else {
                (undecided_card())
            }
        };
        html! {
            .scrolls { table.bracket {
                thead { tr {
                    @for round in rounds {
                        th scope="col" {
                            @if round == final_round { "Final" } @else { "Round " (round + 1) }
                        }
                    }
                    th scope="col" { @if last == final_round { "Champion" } @else { "Goes on" } }
                } }
                tbody {
                    @for (index, cells) in rows.iter().enumerate() { tr {
                        @for cell in cells { (self.cell(cell)) }
                        @if index == 0 { td rowspan=(rows.len()) { (winner) } }
                    } }
                }
            } }
        }
    }

    /// The rows of a cell and of all that lead to it. A cell is in the first row that it spans.
    fn rows(&self, cell: Cell, first_round: usize) -> Vec<Vec<Cell>> {
        if cell.round == first_round {
            return vec![vec![cell]];
        }
        let earlier_tables = self.tables_before(cell.round, cell.table);
        let mut rows = Vec::new();
        for (index, &table) in earlier_tables.iter().enumerate() {
            let earlier = Cell {
                joins_above: index > 0,
                joins_below: index + 1 < earlier_tables.len(),
                ..Cell::new(cell.round - 1, table)
            };
            rows.extend(self.rows(earlier, first_round));
        }
        let cell = Cell { rows: rows.len(), ..cell };
        rows[0].push(cell);
        rows
    }

    /// The tables whose winners meet at this one.
    fn tables_before(&self, round: usize, table: usize) -> Vec<usize> {
        let before = round - 1;
        let places = self.later_rounds[before][table].iter().copied();
        places.filter(|&place| place < self.table_count(before)).collect()
    }

    fn table_count(&self, round: usize) -> usize {
        match round.checked_sub(1) {
            None => self.known_rounds[0].tables.len(),
            Some(before) => self.later_rounds[before].len(),
        }
    }

    fn cell(&self, cell: &Cell) -> Markup {
        html! {
            td.joins-above[cell.joins_above].joins-below[cell.joins_below] rowspan=(cell.rows) {
                @if let Some(round) = self.known_rounds.get(cell.round) {
                    @let bots = &round.tables[cell.table];
                    @let note = self.lucky_losers_note(cell.round);
                    (table_card(self.context, &self.schedule, round, bots, note))
                } @else {
                    (undecided_card())
                }
            }
        }
    }

    /// Says who is in a final without having won a table, as the game needs more players.
    fn lucky_losers_note(&self, round: usize) -> Markup {
        let is_final = round > 0 && round == self.later_rounds.len();
        if !is_final {
            return html! {};
        }
        let before = &self.known_rounds[round - 1];
        html! {
            @for Advance { bot, tie } in &self.schedule.advances(before)[before.tables.len()..] {
                small {
                    (self.context.name(*bot)) " fills the table as the best loser of round "
                    (before.number) ". "
                    @if let Some(tie) = tie { (explain_tie(self.context, before, *bot, tie)) }
                }
            }
        }
    }

    fn winner(&self, round: usize, table: usize) -> Option<usize> {
        let round = self.known_rounds.get(round)?;
        let best = self.schedule.best_of(round, &round.tables[table]);
        self.schedule.is_finished(round).then_some(best.bot)
    }
}

impl Cell {
    fn new(round: usize, table: usize) -> Self {
        Self { round, table, rows: 1, joins_above: false, joins_below: false }
    }
}

fn undecided_card() -> Markup {
    html! { .table.undecided { span { "not yet known" } } }
}

/// Where each bot went out that is out of a knockout. It is empty for the other formats.
pub fn exits(context: &ReportContext) -> HashMap<usize, Exit> {
    let mut exits = HashMap::new();
    if context.system() != System::Knockout {
        return exits;
    }
    let schedule = context.results.schedule();
    for round in schedule.rounds().iter().filter(|round| schedule.is_finished(round)) {
        let advances = schedule.advances(round);
        for (table, winner) in round.tables.iter().zip(&advances) {
            for &bot in table {
                exits.insert(bot, Exit { round: round.number, winner: winner.bot });
            }
        }
        for advance in advances {
            exits.remove(&advance.bot);
        }
    }
    exits
}
