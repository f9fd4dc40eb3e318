//! Making other people's text safe and short enough to show.

use std::borrow::Cow;

const EXCERPT_CHARS: usize = 120;
pub const NAME_CHARS: usize = 40;

/// Spells out every character that could steer a terminal, reorder text or hide in it.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            _ if is_control(character) => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    Cow::Owned(shown)
}

fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Removes the escape sequences that colour text, which in a log would only be noise.
pub fn without_colours(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once('\x1b') else { return Cow::Borrowed(text) };
    let mut plain = String::with_capacity(text.len()) + first;
    for part in rest.split('\x1b') {
        let is_code = |character: char| character.is_ascii_digit() || character == ';';
        let after_codes = part.strip_prefix('[').map(|codes| codes.trim_start_matches(is_code));
        match after_codes.and_then(|rest| rest.strip_prefix('m')) {
            Some(after) => plain += after,
            None => plain.extend(["\x1b", part]),
        }
    }
    Cow::Owned(plain)
}

/// The start of some bytes as one printable line, for quoting in a sentence.
pub fn excerpt(bytes: &[u8]) -> String {
    // A character takes at most four bytes, and one more character shows that there is more.
    let start = &bytes[..bytes.len().min(4 * (EXCERPT_CHARS + 1))];
    shorten(&printable(String::from_utf8_lossy(start).trim()), EXCERPT_CHARS)
}

/// Whether a line of a program's output looks like the one that says what has gone wrong.
pub fn names_an_error(line: &str) -> bool {
    const SIGNS: [&str; 6] = ["Error", "Exception", "error:", "error[", "panic:", "panicked"];
    !line.trim_start().starts_with("at ") && SIGNS.iter().any(|sign| line.contains(sign))
}

/// Up to `count` lines from the end of a program's output. Node, Java and Go name an error above
/// its stack trace, so the lines start there if that is not far above.
pub fn last_words(output: &str, count: usize) -> Vec<&str> {
    const LONGEST_TRACE: usize = 40;
    let lines = Vec::from_iter(output.lines().filter(|line| !line.trim().is_empty()));
    let mut start = lines.len().saturating_sub(count);
    if let Some(error) = lines.iter().rposition(|line| names_an_error(line))
        && lines.len() - error <= LONGEST_TRACE
    {
        start = start.min(error);
    }
    lines.into_iter().skip(start).take(count).collect()
}

/// The name that a bot gave itself, fit for a table; `None` if nothing is left of it.
pub fn clean_name(given: &str) -> Option<String> {
    let name = shorten(&printable(given.trim()), NAME_CHARS);
    (!name.is_empty()).then_some(name)
}

pub fn shorten(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The first of `name`, `name-2`, `name-3` and so on that is not `taken`.
pub fn unique_name(name: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut candidate = name.to_owned();
    let mut number = 1;
    while taken(&candidate) {
        number += 1;
        candidate = format!("{name}-{number}");
    }
    candidate
}

/// `1 move`, `2 moves`: a count with a noun whose plural adds an s.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// An upper bound on the bytes that a text takes in JSON, without the cost of writing it.
pub fn json_size(text: &str) -> usize {
    let bytes = |byte| match byte {
        b'\n' | b'"' | b'\\' => 2,
        ..b' ' => 6,
        _ => 1,
    };
    2 + text.bytes().map(bytes).sum::<usize>()
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_and_direction_marks_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}\r\nü"), r"a\u{1b}[2J\u{9b}\u{202e}\r\nü");
    }

    #[test]
    fn an_excerpt_is_cut_between_characters() {
        assert_eq!(excerpt("🐜".repeat(500).as_bytes()), "🐜".repeat(EXCERPT_CHARS) + "…");
    }

    #[test]
    fn the_last_words_have_the_error_whichever_end_of_the_trace_it_is_at() {
        let python = "round 1\nTraceback\n  File a\n\nKeyError: 3\n";
        assert_eq!(last_words(python, 2), ["  File a", "KeyError: 3"]);
        let node = "round 1\nTypeError: x\n  at move\n  at emitError\nNode.js v18\n";
        assert_eq!(last_words(node, 2), ["TypeError: x", "  at move"]);
    }

    #[test]
    fn a_blank_name_is_no_name() {
        assert_eq!(clean_name(" \n"), None);
        assert_eq!(clean_name(" Zoë "), Some("Zoë".to_owned()));
    }

    #[test]
    fn repeats_get_a_number() {
        assert_eq!(unique_name("bot", |name| ["bot", "bot-2"].contains(&name)), "bot-3");
    }
}
