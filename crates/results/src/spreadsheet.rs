//! Writing CSV that a spreadsheet shows as it is meant, and never runs as a formula.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

/// Writes a header and the rows. A row is a struct, and may have flattened fields.
pub fn write(file: &mut dyn Write, rows: impl IntoIterator<Item: Serialize>) -> io::Result<()> {
    // Without the byte-order mark, Excel garbles every name that is not ASCII.
    file.write_all("\u{feff}".as_bytes())?;
    let mut csv = csv::Writer::from_writer(file);
    for (index, row) in rows.into_iter().enumerate() {
        let Value::Object(columns) = serde_json::to_value(row)? else {
            return Err(io::Error::other("a row has no named columns"));
        };
        if index == 0 {
            csv.write_record(columns.keys())?;
        }
        csv.write_record(columns.values().map(to_cell))?;
    }
    csv.flush()
}

fn to_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => escape_formulas(text),
        _ => value.to_string(),
    }
}

/// Keeps a spreadsheet from running text as a formula, also where `;` separates its columns.
fn escape_formulas(text: &str) -> String {
    let escape = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    Vec::from_iter(text.split(';').map(escape)).join(";")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_is_never_a_formula_and_a_negative_number_stays_a_number() {
        let row = json!({"name": "=1+1;@x", "score": -3, "percent": 50.0, "rating": null});
        let mut bytes = Vec::new();
        write(&mut bytes, [row]).unwrap();
        let expected = "\u{feff}name,score,percent,rating\n'=1+1;'@x,-3,50.0,\n";
        assert_eq!(String::from_utf8(bytes).unwrap(), expected);
    }
}
