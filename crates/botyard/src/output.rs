//! Results go to stdout, as tables or JSON; progress and logs go to stderr.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Context;
use botyard_core::text::printable;
use comfy_table::{CellAlignment, ContentArrangement, Table, presets};
use serde::Serialize;
use tracing::Level;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::progress::AboveTheBar;

/// Whoever read stdout has seen enough, as `head` does.
#[derive(Debug, thiserror::Error)]
#[error("stdout was closed")]
pub struct ReaderGone;

pub fn log_to_stderr(with_bot_logs: bool, as_json: bool) {
    let bot_level = if with_bot_logs { Level::DEBUG } else { Level::INFO };
    let filter =
        Targets::new().with_default(Level::INFO).with_target(botyard_link::LOG_TARGET, bot_level);
    // Its errors come back to the code that has called it.
    let filter = filter.with_target("async_nats", LevelFilter::OFF);
    let lines = tracing_subscriber::fmt::layer().with_writer(|| AboveTheBar);
    let lines = lines.log_internal_errors(false).with_target(false);
    let layer = if as_json {
        lines.json().flatten_event(true).boxed()
    } else {
        lines.without_time().with_level(false).boxed()
    };
    tracing_subscriber::registry().with(layer).with(filter).init();
}

pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(ReaderGone.into()),
        outcome => outcome.context("cannot write to stdout"),
    }
}

pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string(value)?)
}

/// Lays out a table. Columns that hold only numbers are set flush right.
pub fn table(
    header: impl IntoIterator<Item: ToString>,
    rows: impl IntoIterator<Item: IntoIterator<Item: ToString>>,
) -> String {
    fn cells(row: impl IntoIterator<Item: ToString>) -> Vec<String> {
        row.into_iter().map(|cell| printable(&cell.to_string()).into_owned()).collect()
    }
    let rows = Vec::from_iter(rows.into_iter().map(cells));
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
    table.set_header(cells(header)).add_rows(&rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if rows.iter().all(|row| row[index].is_empty() || row[index].parse::<f64>().is_ok()) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
