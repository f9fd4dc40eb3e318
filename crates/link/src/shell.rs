//! Backslashes in the commands that users write, and quotes in those that Botyard prints.

use std::borrow::Cow;

/// Splits a command as `sh` would, except that a backslash can separate the names in a path.
pub(crate) fn split(text: &str) -> Result<Vec<String>, shell_words::ParseError> {
    shell_words::split(&with_separators_kept(text, cfg!(windows)))
}

/// Rewrites the backslashes that are meant as separators, so that splitting does not drop them.
fn with_separators_kept(text: &str, is_windows: bool) -> String {
    let mut rewritten = String::new();
    let mut open_quote = None;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        if character != '\\' || open_quote == Some('\'') {
            if open_quote == Some(character) {
                open_quote = None;
            } else if open_quote.is_none() && matches!(character, '"' | '\'') {
                open_quote = Some(character);
            }
            rewritten.push(character);
            continue;
        }
        let next = characters.peek().copied();
        let is_escape = next.is_some_and(|next| next.is_whitespace() || "\"'".contains(next));
        let starts_name = next.is_some_and(|next| next.is_alphanumeric() || "._".contains(next));
        if is_windows && !is_escape {
            rewritten.push_str(r"\\");
        } else if starts_name && open_quote.is_none() {
            // The command was written on Windows.
            rewritten.push('/');
        } else {
            rewritten.push('\\');
            rewritten.extend(characters.next());
        }
    }
    rewritten
}

/// Quotes a word of a command that the user may paste into this system's shell.
pub fn quote(word: &str) -> Cow<'_, str> {
    if cfg!(windows) { quote_for_windows(word) } else { shell_words::quote(word) }
}

/// Makes a command that the user may paste into this system's shell.
pub fn join(words: impl IntoIterator<Item: AsRef<str>>) -> String {
    let quoted = words.into_iter().map(|word| quote(word.as_ref()).into_owned());
    Vec::from_iter(quoted).join(" ")
}

/// Suits both `cmd` and PowerShell where one spelling can, and otherwise PowerShell.
fn quote_for_windows(word: &str) -> Cow<'_, str> {
    let is_plain = |character: char| character.is_alphanumeric() || r"\/:._-+=".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    // PowerShell takes curly quotes for straight ones.
    if !word.contains(['$', '`', '"', '“', '”', '„']) {
        // A backslash in front of the closing quote would escape it.
        let last_backslashes = &word[word.trim_end_matches('\\').len()..];
        return format!("\"{word}{last_backslashes}\"").into();
    }
    let mut quoted = String::from('\'');
    for character in word.chars() {
        if "'‘’‚‛".contains(character) {
            quoted.push(character);
        }
        quoted.push(character);
    }
    quoted.push('\'');
    quoted.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str, is_windows: bool) -> Vec<String> {
        shell_words::split(&with_separators_kept(text, is_windows)).unwrap()
    }

    #[test]
    fn on_windows_a_path_keeps_its_backslashes() {
        let text = r#".\bot.exe "C:\My Bots\$a.py" \\server\share 'x\y' out\"#;
        let expected = [r".\bot.exe", r"C:\My Bots\$a.py", r"\\server\share", r"x\y", r"out\"];
        assert_eq!(words(text, true), expected);
    }

    #[test]
    fn elsewhere_a_path_from_windows_gets_slashes() {
        let text = r#"python ..\src\main.py "a\n" 'b\n' c\\d \$e"#;
        assert_eq!(words(text, false), ["python", "../src/main.py", r"a\n", r"b\n", r"c\d", "$e"]);
    }

    #[test]
    fn a_stored_command_reads_back_the_same_on_every_system() {
        let stored = [r"C:\it's\bot", "my bot.py", r#"say "\n""#, r"\"];
        for is_windows in [false, true] {
            assert_eq!(words(&shell_words::join(stored), is_windows), stored);
            assert_eq!(words(r#"my\ bot \"a"#, is_windows), ["my bot", "\"a"]);
        }
    }

    #[test]
    fn a_word_stays_text_in_the_shells_of_windows() {
        assert_eq!(quote_for_windows(r"C:\Users\Zoë\a.replay"), r"C:\Users\Zoë\a.replay");
        assert_eq!(quote_for_windows(r"Ada's bot & co\"), r#""Ada's bot & co\\""#);
        assert_eq!(quote_for_windows("Ada’s $(calc)"), "'Ada’’s $(calc)'");
    }
}
