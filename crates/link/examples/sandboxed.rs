//! Runs a command in a sandbox, for the tests. It prints its output, and then its exit status.
//!
//! Usage: `sandboxed copy|layer|script FOLDER COMMAND…`. `LIMITS` may hold limits as JSON,
//! `LIBRARIES` a folder of Python packages, and `COLLECT` a folder that gets the view's files.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, io};

use botyard_link::sandbox::{Files, Limits, Sandbox, ViewKind};
use botyard_link::{CommandLine, Process, Program, block_on, tree};
use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    botyard_link::run_as_helper_if_asked();
    let arguments = Vec::from_iter(env::args().skip(1));
    let [kind, folder, command @ ..] = &arguments[..] else {
        return Err("expected a kind, a folder and a command".into());
    };
    let folder = std::path::absolute(folder)?;
    let files = match kind.as_str() {
        "copy" => view(&folder, ViewKind::Copy)?,
        "layer" => view(&folder, ViewKind::Layer)?,
        "script" => Files::Script,
        _ => return Err("expected copy, layer or script".into()),
    };
    let limits = match env::var("LIMITS") {
        Ok(json) => serde_json::from_str(&json)?,
        Err(_) => Limits::default(),
    };
    let program = Program {
        sandbox: Some(Sandbox { limits, files }),
        python_libraries: env::var_os("LIBRARIES").map(PathBuf::from),
        ..Program::new(CommandLine::of(command), folder)
    };
    let outcome = block_on(run(&program))?;
    Ok(outcome?)
}

fn view(root: &Path, kind: ViewKind) -> io::Result<Files> {
    let mut bytes = 0;
    for entry in WalkDir::new(root) {
        bytes += entry?.metadata()?.len().next_multiple_of(4096);
    }
    Ok(Files::View { root: root.to_owned(), bytes, kind })
}

async fn run(program: &Program) -> io::Result<()> {
    let mut process = Process::start(program, &[], "sandboxed")?;
    let opened = process.wait_for_sandbox().await;
    let exit_status = process.ended().await;
    if let Ok(Some(opened)) = opened
        && let Some(target) = env::var_os("COLLECT")
    {
        tree::copy(&opened.folder(), Path::new(&target))?;
    }
    println!("{}\n{exit_status:?}", process.output_tail());
    Ok(())
}
