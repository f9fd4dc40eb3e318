//! Telling whether a program has failed because of this machine.

use std::sync::LazyLock;
use std::time::Duration;

use botyard_link::sandbox::{Files, Sandbox};
use botyard_link::{CommandLine, ExitStatus, Program, toolchain};
use regex_lite::Regex;

use crate::error::Result;
use crate::pattern::pattern;
use crate::{MachineFault, build, files};

/// As shells, `make`, `env`, cargo and Go say that they cannot find a command.
static NOT_FOUND: LazyLock<Regex> = LazyLock::new(|| {
    let name = r#"(?:: |linker )['"`‘]?([\w.+-]+)['"`’]?"#;
    let complaint = "(?:(?:command |executable file )?not found|No such file or directory)";
    pattern(&format!("{name}:? {complaint}"))
});

/// What tools print when a name cannot be looked up or an address cannot be reached.
const NO_NETWORK: [&str; 8] = [
    "Could not resolve host",
    "Temporary failure in name resolution",
    "Name or service not known",
    "Network is unreachable",
    "unable to resolve host",
    "UnknownHostException",
    "EAI_AGAIN",
    "ENOTFOUND",
];

pub fn lacks_network(output: &str) -> bool {
    NO_NETWORK.iter().any(|sign| output.contains(sign))
}

/// For the output of a program that the user trusts, as any bot could print these words.
pub fn check_resources(output: &str) -> std::result::Result<(), MachineFault> {
    const SIGNS: [&str; 4] = [
        "No space left on device",
        "Disk quota exceeded",
        "Too many open files",
        "Cannot allocate memory",
    ];
    match output.lines().find(|line| SIGNS.iter().any(|sign| line.contains(sign))) {
        Some(line) => Err(MachineFault::system("this machine has run short", line.trim())),
        None => Ok(()),
    }
}

/// For a build that has failed with this output.
pub fn check_build(program: &Program, output: &str) -> Result<()> {
    if program.sandbox.is_none() {
        check_resources(output)?;
        if let Some(line) = output.lines().find(|line| lacks_network(line)) {
            return Err(
                MachineFault::system("a build cannot reach the network", line.trim()).into()
            );
        }
    }
    check_machine(program, output)
}

/// For a program that has failed with this output.
pub fn check_machine(program: &Program, output: &str) -> Result<()> {
    for groups in NOT_FOUND.captures_iter(output) {
        if toolchain::is_missing(&groups[1]) && !is_offered_anyway(&groups[1], program) {
            return Err(MachineFault::MissingToolchain(groups[1].to_owned()).into());
        }
    }
    check_toolchain(program)
}

/// A sandbox has all of Python's names.
fn is_offered_anyway(command: &str, program: &Program) -> bool {
    program.sandbox.is_some()
        && toolchain::is_python(command)
        && !toolchain::is_missing(toolchain::python())
}

/// Gives the program's toolchain a trivial job, with none of the bot's files around.
fn check_toolchain(program: &Program) -> Result<()> {
    const LIMIT: Duration = Duration::from_mins(1);
    let tool = program.command.program();
    let name = files::name_of(tool.as_ref());
    let is_the_bots_own = tool.contains('/') && !tool.starts_with('/');
    if is_the_bots_own || !toolchain::is_known(&name) {
        return Ok(());
    }
    let question = match toolchain::without_version(&name) {
        // A compiler also needs its headers, an assembler and a linker.
        "cc" | "gcc" | "clang" => "-x c -include stdio.h -shared -o /dev/null /dev/null",
        "c++" | "g++" | "clang++" => "-x c++ -include vector -shared -o /dev/null /dev/null",
        "go" | "zig" => "version",
        "lua" | "luajit" => "-v",
        "java" | "javac" | "kotlinc" | "scala" => "-version",
        _ => "--version",
    };
    let sandbox =
        program.sandbox.as_ref().map(|own| Sandbox { files: Files::Script, ..own.clone() });
    let control = Program {
        sandbox,
        ..Program::new(CommandLine::of([tool].into_iter().chain(question.split(' '))), "/".into())
    };
    let finished = build::run_to_end(&control, LIMIT)?;
    match finished.exit_status {
        Some(
            exit_status @ (ExitStatus::Exited(1..)
            | ExitStatus::Killed(_)
            | ExitStatus::NotStarted(_)),
        ) => {
            let cause = format!("`{}` {exit_status}\n{}", control.command, finished.output);
            Err(MachineFault::BrokenToolchain(cause.trim_end().to_owned()).into())
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_command_is_known_by_how_each_tool_says_so() {
        let complaints = [
            "sh: 1: zig: not found",
            "./start.sh: line 2: zig: command not found",
            "make: zig: No such file or directory",
            "/usr/bin/env: ‘zig’: No such file or directory",
            "error: linker `zig` not found",
            "cgo: exec: \"zig\": executable file not found in $PATH",
        ];
        for complaint in complaints {
            assert_eq!(&NOT_FOUND.captures(complaint).unwrap()[1], "zig");
        }
        assert!(!NOT_FOUND.is_match("a way to go not found"));
    }
}
