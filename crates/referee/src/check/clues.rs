//! What can be read from the text that a bot has written.

use serde::de::IgnoredAny;

/// Whether the text is one JSON list or object, as every answer is.
pub fn is_json_message(text: &str) -> bool {
    text.trim_start().starts_with(['[', '{']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// Whether the text begins with a whole JSON list or object.
pub fn starts_with_json_message(text: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    text.trim_start().starts_with(['[', '{']) && values.next().is_some_and(|value| value.is_ok())
}

/// Whether the text is a list or an object as Python's `print` or `console.log` shows it.
pub fn is_printed_value(text: &str) -> bool {
    let inside = text.trim_start_matches(['[', '{', ' ']);
    let opening = &text[..text.len() - inside.len()];
    if opening.trim().is_empty() {
        return false;
    }
    let after_key = inside.trim_start_matches(char::is_alphabetic);
    inside.starts_with('\'') || (opening.contains('{') && after_key.starts_with(": '"))
}

/// Whether a bot's output holds the error of a JSON parser whose text ended too early.
pub fn shows_cut_off_json(output: &str) -> bool {
    const ERRORS: [&str; 8] = [
        "jsondecodeerror",
        "unterminated string",
        "in json at position",
        "unexpected end of json",
        "unexpected end-of-input",
        "eof while parsing",
        "jsonexception",
        "jsonsyntaxexception",
    ];
    let output = output.to_lowercase();
    ERRORS.iter().any(|error| output.contains(error))
}

/// Whether a bot's output holds an error which says that a field of this name is missing.
pub fn shows_missing_field(output: &str, field: &str) -> bool {
    let errors = [
        format!("KeyError: '{field}'"),
        format!("KeyError('{field}')"),
        format!("missing field `{field}`"),
        format!("[\"{field}\"] not found"),
        format!("key '{field}' not found"),
        format!(".{field} is not iterable"),
        format!("TypeError: {field} is not iterable"),
    ];
    errors.iter().any(|error| output.contains(error)) || undefined_in_node(output) == Some(field)
}

/// The name of the value that was `undefined`, if Node has crashed as it read a property of it.
///
/// The error names only the property. Above the error, Node shows the line of code and marks the
/// property with `^`, so the value is what comes before the mark.
fn undefined_in_node(output: &str) -> Option<&str> {
    let (before_error, _) =
        output.split_once("\nTypeError: Cannot read properties of undefined")?;
    let mut lines = before_error.trim_end().lines().rev();
    let column = lines.next()?.strip_suffix('^')?.chars().count();
    let code = lines.next()?;
    let (mark, marked) = code.char_indices().nth(column)?;
    let value = if marked == '[' { &code[..mark] } else { code[..mark].strip_suffix('.')? };
    let value = value.strip_suffix("\"]").or(value.strip_suffix("']")).unwrap_or(value);
    value.rsplit(|character: char| !character.is_alphanumeric() && character != '_').next()
}

/// Whether a bot's output holds the stack trace of an error that its code did not handle.
pub fn shows_stack_trace(output: &str) -> bool {
    const MARKS: [&str; 3] = ["Traceback (most recent call last)", " panicked at ", "goroutine "];
    let is_frame = |line: &str| line.starts_with(' ') && line.trim_start().starts_with("at ");
    MARKS.iter().any(|mark| output.contains(mark)) || output.lines().any(is_frame)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printed_value_is_told_from_other_text() {
        for printed in ["['N', 'H']", "[ 'N' ]", "{'type': 'pass'}", "[ { Target: 'game' } ]"] {
            assert!(is_printed_value(printed), "{printed}");
        }
        for other in ["[DEBUG] it's round 1", "'N'", r#"["N"]"#, "north"] {
            assert!(!is_printed_value(other), "{other}");
        }
    }

    #[test]
    fn nodes_mark_shows_which_value_was_undefined() {
        let cases = [
            ("  request.map.length;", "length", true),
            ("  request.map[0];", "[0]", true),
            ("  request['map'].length;", "length", true),
            ("  request.roadmap.length;", "length", false),
            ("  saved.map.length;", "map", false),
            ("  use(request.map, plan.length);", "length", false),
        ];
        for (code, marked, is_map_missing) in cases {
            let indent = " ".repeat(code.find(marked).unwrap());
            let error = "TypeError: Cannot read properties of undefined (reading 'x')";
            let output = format!("main.js:4\n{code}\n{indent}^\n\n{error}\n");
            assert_eq!(shows_missing_field(&output, "map"), is_map_missing, "{code}");
        }
    }

    #[test]
    fn a_mention_of_a_field_does_not_show_that_it_is_missing() {
        assert!(shows_missing_field("KeyError: 'map'", "map"));
        assert!(!shows_missing_field("roads = saved['map']\nKeyError: 'A'", "map"));
        assert!(!shows_missing_field("Cannot read properties of undefined (reading 'map')", "map"));
    }
}
