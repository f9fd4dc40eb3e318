//! Reading a `requirements.txt`. Only names and versions pass, as all else could run code.

use std::sync::LazyLock;

use botyard_core::InputError;
use botyard_core::text::excerpt;
use regex_lite::Regex;

use crate::pattern::pattern;

const MAX_PACKAGES: usize = 500;
const MAX_LINE_BYTES: usize = 500;

/// A line that holds only a name, with any extras, versions and environment markers.
static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)";
    let extras = r"(?:\[[\w\s.,-]*\])?";
    let version = r"(?:===?|[~!<>]=|[<>])\s*[\w.*+!-]+\s*";
    let markers = r#"(?:;[\w\s.,'"()<>=!~*-]+)?"#;
    let versions = format!(r"(?:\(?\s*{version}(?:,\s*{version})*\)?)?");
    pattern(&format!(r"^{name}\s*{extras}\s*{versions}\s*{markers}$"))
});

/// Gives the lines that name a package.
pub fn parse(text: &str) -> Result<Vec<String>, InputError> {
    let mut packages = Vec::new();
    // As for pip, a carriage return alone ends a line too.
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        let line = without_comment(line).trim();
        if line.is_empty() {
            continue;
        }
        if let Some(hint) = hint_for(line) {
            let cause =
                format!("`{}` is no plain name and version; {hint}", excerpt(line.as_bytes()));
            return Err(InputError::new(cause).on_line(index + 1));
        }
        packages.push(line.to_owned());
        if packages.len() > MAX_PACKAGES {
            return Err(InputError::new(format!("it names more than {MAX_PACKAGES} packages")));
        }
    }
    Ok(packages)
}

fn without_comment(line: &str) -> &str {
    for (at, _) in line.match_indices('#') {
        let before = &line[..at];
        if before.is_empty() || before.ends_with(char::is_whitespace) {
            return before;
        }
    }
    line
}

/// Says what to write in place of this line, or gives `None` for a plain line.
fn hint_for(line: &str) -> Option<&'static str> {
    // pip takes a name with one of these suffixes for a file.
    const FILE_SUFFIXES: [&str; 10] =
        [".whl", ".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz", ".xz", ".txz", ".lz"];
    let lower = line.to_lowercase();
    let mut words = lower.split(|letter: char| letter.is_whitespace() || "[;".contains(letter));
    let is_file = words.any(|word| FILE_SUFFIXES.iter().any(|suffix| word.ends_with(suffix)));
    if line.starts_with('-') || line.contains(" --") || line.ends_with('\\') {
        Some("remove pip's options, and list each package on a line, as in numpy==2.1.0")
    } else if is_file || line.contains(['/', '\\', '@']) || line.starts_with('.') {
        Some(
            "Botyard installs nothing from a URL or a path. Name a released package, as in \
             numpy==2.1.0, or copy the library's code into the bot's folder",
        )
    } else if line.len() > MAX_LINE_BYTES || !PLAIN.is_match(line) {
        Some("list each package on a line of its own, as in numpy or numpy==2.1.0")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_versions_extras_and_markers_pass() {
        let lines = [
            "numpy",
            "scikit-learn == 1.5.*",
            "uvicorn[standard]>=0.30,<1",
            "colorama~=0.4 ; sys_platform == 'win32'",
        ];
        let text = format!("# libraries\r\n\r\n{}  # why\r\n", lines.join("\r\n"));
        assert_eq!(parse(&text).unwrap(), lines);
        assert_eq!(parse(&text.replace('\n', "")).unwrap(), lines);
    }

    #[test]
    fn anything_else_is_refused_with_its_line() {
        let lines = [
            "-r other.txt",
            "-e .",
            ".",
            "--index-url https://example.org/simple",
            "numpy --no-binary :all:",
            "numpy==2.1.0 \\",
            "git+https://example.org/a.git",
            "a @ file:///tmp/a",
            "a-1.0.tar.gz",
            "a==1.zip",
            "${TOKEN}",
            "pip install numpy",
            "numpy=2.1",
        ];
        for line in lines {
            assert_eq!(parse(&format!("six\n{line}\n")).unwrap_err().line, Some(2), "{line}");
        }
    }
}
