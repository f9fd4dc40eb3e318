//! Names that anyone may see. A bot without a name goes by its command, address or path, and any
//! of those may hold a secret.

use std::collections::HashSet;
use std::net::SocketAddr;

use crate::text::unique_name;

/// A match that was played on Windows may be published from any system.
const SEPARATORS: [char; 2] = ['/', '\\'];

/// A bot's name, and how its user has named it on the command line.
#[derive(Debug, Clone, Copy)]
pub struct NamedBot<'a> {
    pub name: &'a str,
    /// The command, address or path. A replay without notes does not have it.
    pub spec: Option<&'a str>,
}

/// What a bot's name has come from.
enum Origin<'a> {
    /// Someone has chosen it as a name.
    Chosen,
    CommandOrAddress,
    Path(&'a str),
}

impl<'a> NamedBot<'a> {
    fn origin(&self) -> Origin<'a> {
        let name = self.name;
        if name.starts_with("run:") || name.starts_with("stdio:") || is_address(name) {
            return Origin::CommandOrAddress;
        }
        match self.spec {
            Some(spec) if !is_made_from(name, spec) => Origin::Chosen,
            Some(spec) if starts_with_drive(spec) => Origin::Path(spec),
            Some(spec) if spec.contains(':') => Origin::CommandOrAddress,
            Some(spec) if spec.contains(SEPARATORS) => Origin::Path(spec),
            None if name.contains(SEPARATORS) => Origin::Path(name),
            _ => Origin::Chosen,
        }
    }
}

/// Whether a text starts like `C:\`.
fn starts_with_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}

/// Whether a name is a URL, or the `IP:PORT/PATH` by which a host calls a bot that gives no name.
fn is_address(name: &str) -> bool {
    let start = name.split(['/', '-']).next().unwrap_or(name);
    name.contains("://") || start.parse::<SocketAddr>().is_ok()
}

/// Whether a name is this spec, which may have been shortened or given a number.
fn is_made_from(name: &str, spec: &str) -> bool {
    let without_number = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let stem = without_number.strip_suffix('-').unwrap_or(name);
    name == spec || stem == spec || stem.strip_suffix('…').is_some_and(|cut| spec.starts_with(cut))
}

/// A name for each bot. A chosen name stays, a command or an address becomes `bot-N`, and a path
/// keeps only as many of its last parts as tell it from the other paths.
pub fn public_names(bots: &[NamedBot]) -> Vec<String> {
    let mut paths = Vec::new();
    let mut taken = HashSet::new();
    for bot in bots {
        match bot.origin() {
            Origin::Chosen => {
                taken.insert(bot.name.to_owned());
            }
            Origin::Path(path) => paths.push(path),
            Origin::CommandOrAddress => {}
        }
    }
    let mut names = Vec::new();
    for (bot, number) in bots.iter().zip(1..) {
        let is_taken = |name: &str| taken.contains(name);
        let name = match bot.origin() {
            Origin::Chosen => bot.name.to_owned(),
            Origin::CommandOrAddress => unique_name(&format!("bot-{number}"), is_taken),
            Origin::Path(path) => unique_name(telling_end(path, &paths), is_taken),
        };
        taken.insert(name.clone());
        names.push(name);
    }
    names
}

/// The last part of a path, or the last two if only those tell it from the others.
fn telling_end<'a>(path: &'a str, paths: &[&str]) -> &'a str {
    let is_shared = |parts| {
        let end = last_parts(path, parts);
        paths.iter().any(|&other| other != path && last_parts(other, parts) == end)
    };
    last_parts(path, if is_shared(1) && !is_shared(2) { 2 } else { 1 })
}

fn last_parts(path: &str, parts: usize) -> &str {
    let path = path.trim_end_matches(SEPARATORS);
    match path.rmatch_indices(SEPARATORS).nth(parts - 1) {
        Some((slash, _)) => &path[slash + 1..],
        None => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_of(bots: &[(&str, Option<&str>)]) -> Vec<String> {
        public_names(&Vec::from_iter(bots.iter().map(|&(name, spec)| NamedBot { name, spec })))
    }

    #[test]
    fn a_chosen_name_stays_whatever_it_holds() {
        let bots = [("AC/DC", Some("run:x")), ("Team: B", Some("/a/b")), ("idle-2", Some("idle"))];
        assert_eq!(names_of(&bots), ["AC/DC", "Team: B", "idle-2"]);
    }

    #[test]
    fn a_command_or_an_address_becomes_a_number_that_no_chosen_name_has() {
        let bots = [
            ("run:bot --key=1", None),
            ("http://u:key@host/-2", Some("http://u:key@host/")),
            ("192.0.2.7:4000/key", Some("192.0.2.7:4000")),
            ("bot-1", Some("idle")),
        ];
        assert_eq!(names_of(&bots), ["bot-1-2", "bot-2", "bot-3", "bot-1"]);
    }

    #[test]
    fn a_path_keeps_the_end_that_tells_it_from_the_others() {
        let bots = [
            ("/home/me/x.lua", Some("/home/me/x.lua")),
            ("/home/me/x.lua-2", Some("/home/me/x.lua")),
            ("class/ada/bot", Some("class/ada/bot")),
            ("class/b…", Some("class/ben/bot")),
            ("../far/away", None),
        ];
        assert_eq!(names_of(&bots), ["x.lua", "x.lua-2", "ada/bot", "ben/bot", "away"]);
    }

    #[test]
    fn a_path_from_windows_is_cut_too() {
        let bots = [
            (r"C:\Users\me\hive", Some(r"C:\Users\me\hive")),
            (r"..\me\x.lua", Some(r"..\me\x.lua")),
            (r"\\server\me\away", None),
        ];
        assert_eq!(names_of(&bots), ["hive", "x.lua", "away"]);
    }
}
