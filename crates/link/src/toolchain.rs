//! The interpreters, compilers and build tools that bots expect a machine to have.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

/// The commands of all known toolchains. A machine that lacks one of them is at fault, and a
/// sandbox shows those that the machine has.
pub const COMMANDS: [&str; 54] = [
    "python3", "python", "pypy3", "uv", "node", "npm", "npx", "yarn", "pnpm", "deno", "bun",
    "java", "javac", "mvn", "gradle", "kotlin", "kotlinc", "scala", "scalac", "cargo", "rustc",
    "go", "cc", "c++", "gcc", "g++", "clang", "clang++", "gfortran", "make", "cmake", "ninja",
    "dotnet", "mono", "ruby", "php", "perl", "lua", "luajit", "julia", "zig", "ghc", "swiftc",
    "Rscript", "dart", "nim", "ocaml", "ocamlopt", "erl", "elixir", "racket", "sbcl", "tclsh",
    "bash",
];

/// The variables that tell version managers and build tools which installation is wanted.
pub const CHOICES: [&str; 11] = [
    "PYENV_VERSION",
    "RBENV_VERSION",
    "RUSTUP_TOOLCHAIN",
    "JAVA_HOME",
    "GOROOT",
    "GOTOOLCHAIN",
    "CGO_ENABLED",
    "CC",
    "CXX",
    "DOTNET_ROOT",
    "DOTNET_ROLL_FORWARD",
];

/// Whether this is one of [`COMMANDS`], with or without a version, as in `python3.12` or `g++-14`.
pub fn is_known(command: &str) -> bool {
    let is_launcher = cfg!(windows) && is_python(command);
    is_launcher || COMMANDS.contains(&command) || COMMANDS.contains(&without_version(command))
}

/// Strips the version from a command, so that `python3.12` becomes `python`.
pub fn without_version(command: &str) -> &str {
    let is_in_version = |character: char| character.is_ascii_digit() || ".-".contains(character);
    command.strip_suffix(EXE_SUFFIX).unwrap_or(command).trim_end_matches(is_in_version)
}

/// Whether this is a toolchain's command, and this machine does not have it.
pub fn is_missing(command: &str) -> bool {
    is_known(command) && which::which_global(command).is_err()
}

/// Whether this is one of the names that people call Python by, on any system.
pub fn is_python(command: &str) -> bool {
    let name = command.strip_suffix(".exe").unwrap_or(command);
    ["python", "python3", "py"].contains(&name)
}

/// Gives the command that starts this machine's Python.
pub fn python() -> &'static str {
    // Windows installs Python as `python` and `py`, and has no `python3` in a virtual environment.
    let names: &[&str] = if cfg!(windows) { &["python", "py"] } else { &["python3", "python"] };
    // There, a stand-in that only opens the Microsoft Store goes by Python's names too.
    let is_real =
        |path: &Path| !path.parent().is_some_and(|folder| folder.ends_with("WindowsApps"));
    let is_installed = |name: &&str| which::which_global(name).is_ok_and(|path| is_real(&path));
    names.iter().copied().find(is_installed).unwrap_or(names[0])
}

/// Gives the names that a program's file may have. On Windows, `./bot` starts `./bot.exe`.
pub fn file_names_of(program: &str) -> impl Iterator<Item = String> {
    let with_suffix = cfg!(windows).then(|| format!("{program}{EXE_SUFFIX}"));
    with_suffix.into_iter().chain([program.to_owned()])
}

/// Whether a program's file name is a toolchain's.
#[cfg(target_os = "linux")]
pub(crate) fn has_known_name(program: &Path) -> bool {
    program.file_name().and_then(|name| name.to_str()).is_some_and(is_known)
}
