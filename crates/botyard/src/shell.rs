//! Writing commands that the user can paste into a shell of this system.

/// One argument, quoted if it needs that.
pub fn quote(word: &str) -> String {
    if cfg!(windows) { quote_for_windows(word) } else { shell_words::quote(word).into_owned() }
}

pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    Vec::from_iter(words.into_iter().map(|word| quote(word.as_ref()))).join(" ")
}

/// Double quotes are the only ones that both PowerShell and `cmd` know.
fn quote_for_windows(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || r"-_.:=/\".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    // A folder's last backslash would escape the closing quote, and a slash means the same.
    let word = word.strip_suffix('\\').map_or(word.to_owned(), |folder| format!("{folder}/"));
    format!("\"{}\"", word.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_gets_double_quotes_and_keeps_its_backslashes() {
        assert_eq!(quote_for_windows(r"C:\bots\Zoë"), r"C:\bots\Zoë");
        assert_eq!(quote_for_windows(r".\Ada's hive"), r#"".\Ada's hive""#);
        assert_eq!(quote_for_windows(r"my bots\"), r#""my bots/""#);
        assert_eq!(quote_for_windows(r#"run:py "a b.py""#), r#""run:py ""a b.py""""#);
        assert_eq!(quote_for_windows(""), r#""""#);
    }
}
