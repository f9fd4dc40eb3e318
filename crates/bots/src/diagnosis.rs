//! Telling whether a program has failed because of this machine.

use std::sync::LazyLock;
use std::time::Duration;

use botyard_link::sandbox::{Files, Sandbox};
use botyard_link::{CommandLine, ExitStatus, Program, toolchain};
use regex_lite::Regex;
use tokio_util::sync::CancellationToken;

use crate::pattern::pattern;
use crate::run::run_to_end;
use crate::{MachineFault, files};

/// How shells, `make`, `env`, cargo and Go say that they cannot find a command.
static NOT_FOUND: LazyLock<Regex> = LazyLock::new(|| {
    let name = r#"(?:: |linker |(?m:^)')['"`‘]?([\w.+-]+)['"`’]?"#;
    let complaint = "(?:(?:command |executable file )?not found|No such file or directory\
                     |is not recognized as an internal)";
    pattern(&format!("{name}:? {complaint}"))
});

/// What tools print when a name cannot be looked up or an address cannot be reached.
const NO_NETWORK: [&str; 11] = [
    "getaddrinfo failed",
    "No such host is known",
    "nodename nor servname provided",
    "Could not resolve host",
    "Temporary failure in name resolution",
    "Name or service not known",
    "Network is unreachable",
    "unable to resolve host",
    "UnknownHostException",
    "EAI_AGAIN",
    "ENOTFOUND",
];

/// What tools print when this machine has run out of something.
const NO_RESOURCES: [&str; 5] = [
    "not enough space on the disk",
    "No space left on device",
    "Disk quota exceeded",
    "Too many open files",
    "Cannot allocate memory",
];
const TOOLCHAIN_TIME_LIMIT: Duration = Duration::from_mins(1);

/// Whether the output says that the network cannot be reached.
pub fn lacks_network(output: &str) -> bool {
    NO_NETWORK.iter().any(|sign| output.contains(sign))
}

/// Fails if the output says that this machine has run out of something. Use it only on a program
/// that the user trusts, as any bot could print these words.
pub fn check_resources(output: &str) -> Result<(), MachineFault> {
    for line in output.lines() {
        if NO_RESOURCES.iter().any(|sign| line.contains(sign)) {
            return Err(MachineFault::system("this machine has run short", line.trim()));
        }
    }
    Ok(())
}

/// Fails if this machine is why a build has failed with this output.
pub fn check_build(program: &Program, output: &str) -> Result<(), MachineFault> {
    if program.sandbox.is_none() {
        check_resources(output)?;
        if let Some(line) = output.lines().find(|line| lacks_network(line)) {
            return Err(MachineFault::system("a build cannot reach the network", line.trim()));
        }
    }
    check_machine(program, output)
}

/// Fails if a missing or broken toolchain is why a program has failed with this output.
pub fn check_machine(program: &Program, output: &str) -> Result<(), MachineFault> {
    for groups in NOT_FOUND.captures_iter(output) {
        let command = &groups[1];
        if toolchain::is_missing(command) && !is_offered_anyway(command, program) {
            return Err(MachineFault::MissingToolchain(command.to_owned()));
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
fn check_toolchain(program: &Program) -> Result<(), MachineFault> {
    let tool = program.command.program();
    let name = files::name_of(tool.as_ref());
    if program.command.is_program_a_relative_path() || !toolchain::is_known(&name) {
        return Ok(());
    }
    let mut words = vec![tool];
    words.extend(trivial_arguments(&name).split(' '));
    let mut test = Program::new(CommandLine::of(words), "/".into());
    if let Some(sandbox) = &program.sandbox {
        test.sandbox = Some(Sandbox { limits: sandbox.limits.clone(), files: Files::Script });
    }

    let finished = run_to_end(&test, TOOLCHAIN_TIME_LIMIT, &CancellationToken::new())?;
    let Some(exit_status) = finished.exit_status else { return Ok(()) };
    match exit_status {
        ExitStatus::Exited(..=-1 | 1..) | ExitStatus::Killed(_) | ExitStatus::NotStarted(_) => {
            let cause = format!("`{}` {exit_status}\n{}", test.command, finished.output);
            Err(MachineFault::BrokenToolchain(cause.trim_end().to_owned()))
        }
        _ => Ok(()),
    }
}

/// Gives arguments with which a toolchain's command succeeds if the toolchain works.
fn trivial_arguments(command: &str) -> &'static str {
    match toolchain::without_version(command) {
        "cc" | "gcc" | "clang" if cfg!(windows) => "-x c -include stdio.h -fsyntax-only NUL",
        "c++" | "g++" | "clang++" if cfg!(windows) => "-x c++ -include vector -fsyntax-only NUL",
        // A compiler also needs its headers, an assembler and a linker.
        "cc" | "gcc" | "clang" => "-x c -include stdio.h -shared -o /dev/null /dev/null",
        "c++" | "g++" | "clang++" => "-x c++ -include vector -shared -o /dev/null /dev/null",
        "go" | "zig" => "version",
        "lua" | "luajit" => "-v",
        "java" | "javac" | "kotlinc" | "scala" => "-version",
        _ => "--version",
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
            "'zig' is not recognized as an internal or external command,",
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
