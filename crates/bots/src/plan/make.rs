//! Making the plan for a bot that has been found.

use std::path::Path;

use botyard_core::InputError;
use botyard_link::CommandLine;

use super::layout::Layout;
use super::manifest;
use super::steps::{Plan, PlanCommand, PlanOrigin, StartMethod};
use crate::TargetGame;
use crate::error::Result;
use crate::file_tree::FileTree;
use crate::languages::{Launch, Recognition};

impl Plan {
    /// Makes the plan for files with this layout. `shown` is what the user calls the files.
    pub fn of(
        layout: Layout,
        files: &dyn FileTree,
        shown: &str,
        game: &dyn TargetGame,
    ) -> Result<Self> {
        match layout {
            Layout::Manifest(path) => manifest::read(files, &path, shown, game),
            Layout::Command { root, command } => {
                Ok(Self::new(&root, with_unknown_protocol(command), PlanOrigin::User))
            }
            Layout::Recognised { root, recognition } => Ok(Self::recognised(&root, recognition)),
            Layout::Zip(_) => {
                Err(InputError::new("it holds only zip files within zip files").into())
            }
        }
    }

    fn recognised(root: &Path, recognition: Recognition) -> Self {
        let origin = PlanOrigin::Recognised { description: recognition.to_string() };
        let entry_point = recognition.entry_point;
        let start = match entry_point.launch {
            Launch::Program(command) => with_unknown_protocol(command),
            Launch::Lua(main) => StartMethod::Lua { main, line: None },
        };
        let workdir = entry_point.workdir.strip_prefix(root).expect("the root lies above");
        let build = entry_point.build.map(|command| PlanCommand { command, line: None });
        Self { workdir: workdir.to_owned(), build, ..Self::new(root, start, origin) }
    }
}

fn with_unknown_protocol(command: CommandLine) -> StartMethod {
    StartMethod::Program { run: PlanCommand { command, line: None }, protocol: None }
}
