//! Just enough JSON for the game, so that the bot builds with no network. Its numbers are whole.

use std::iter::Peekable;
use std::ops::Index;
use std::str::Chars;

/// Any JSON value.
#[derive(Debug)]
pub enum Json {
    /// A string, or a number, `true`, `false` or `null` as it was written.
    Word(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

/// What is not there reads as empty text, 0 or an empty list.
static MISSING: Json = Json::Word(String::new());

impl Json {
    pub fn read(text: &str) -> Self {
        value(&mut text.chars().peekable())
    }

    pub fn text(&self) -> &str {
        if let Self::Word(text) = self {
            text
        } else {
            ""
        }
    }

    pub fn number(&self) -> i32 {
        self.text().parse().unwrap_or(0)
    }

    pub fn items(&self) -> &[Json] {
        if let Self::List(items) = self {
            items
        } else {
            &[]
        }
    }
}

impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        let Self::Object(fields) = self else {
            return &MISSING;
        };
        let field = fields.iter().find(|(name, _)| name == key);
        field.map_or(&MISSING, |(_, value)| value)
    }
}

/// Writes text as a JSON string.
pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' | '\0'..='\x1f' => format!("\\u{:04x}", c as u32),
        _ => c.to_string(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

/// The characters that have not been read yet.
type Input<'a> = Peekable<Chars<'a>>;

/// Passes over spaces and separators, and then takes the mark if it comes next.
fn take(input: &mut Input, mark: char) -> bool {
    while input.next_if(|c| " \t\r\n,:".contains(*c)).is_some() {}
    input.next_if_eq(&mark).is_some()
}

/// Reads items up to the closing mark `end`.
fn until<T>(input: &mut Input, end: char, item: fn(&mut Input) -> T) -> Vec<T> {
    let mut items = Vec::new();
    while !take(input, end) && input.peek().is_some() {
        items.push(item(input));
    }
    items
}

fn field(input: &mut Input) -> (String, Json) {
    let name = value(input).text().to_owned();
    (name, value(input))
}

fn value(input: &mut Input) -> Json {
    if take(input, '{') {
        Json::Object(until(input, '}', field))
    } else if take(input, '[') {
        Json::List(until(input, ']', value))
    } else if take(input, '"') {
        Json::Word(std::iter::from_fn(|| character(input)).collect())
    } else {
        let first = input.next();
        let rest = std::iter::from_fn(|| input.next_if(|c| !" \t\r\n,]}".contains(*c)));
        Json::Word(first.into_iter().chain(rest).collect())
    }
}

/// Reads the next character of a string, or gives `None` at its end.
fn character(input: &mut Input) -> Option<char> {
    match input.next()? {
        '"' => None,
        '\\' => escaped_character(input),
        plain => Some(plain),
    }
}

/// Reads what follows a backslash.
fn escaped_character(input: &mut Input) -> Option<char> {
    match input.next()? {
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        'u' => {
            let digits = String::from_iter(input.take(4));
            let code = u32::from_str_radix(&digits, 16).ok()?;
            Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
        }
        other => Some(other),
    }
}
