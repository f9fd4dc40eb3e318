//! CSV that spreadsheets open as it is meant.

use std::io::{self, Write};

use serde::Serialize;

/// Every name in the rows must have been through [`as_text`].
pub fn write(file: &mut dyn Write, rows: impl IntoIterator<Item: Serialize>) -> io::Result<()> {
    // Without the byte-order mark, Excel garbles every name that is not ASCII.
    file.write_all("\u{feff}".as_bytes())?;
    let mut csv = csv::Writer::from_writer(file);
    rows.into_iter().try_for_each(|row| csv.serialize(row))?;
    csv.flush()
}

/// Keeps a spreadsheet from running a name as a formula, also where `;` separates its columns.
pub fn as_text(name: &str) -> String {
    let defuse = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    Vec::from_iter(name.split(';').map(defuse)).join(";")
}
