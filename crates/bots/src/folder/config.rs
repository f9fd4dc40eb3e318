//! What is known of a bot before anything is copied, installed or built.

use std::path::Path;

use botyard_core::InputError;
use botyard_link::{CommandLine, Program, sandbox, toolchain};

use super::inspection::Inspection;
use crate::error::Result;
use crate::plan::{self, Plan, PlanCommand, PlanOrigin};
use crate::requirements::{Libraries, Requirements};
use crate::source::Source;
use crate::{PrepareOptions, startable};

/// All that it takes to build a bot, and to build it again if the cache is deleted.
#[derive(Debug)]
pub struct FolderConfig {
    pub source: Source,
    /// What the user calls the bot.
    pub shown: String,
    pub plan: Plan,
    pub requirements: Option<Requirements>,
    pub options: PrepareOptions,
}

impl FolderConfig {
    pub fn of(inspection: &Inspection, shown: &str, options: &PrepareOptions) -> Result<Self> {
        if options.sandboxes_folders() && inspection.plan.origin == PlanOrigin::Manifest {
            check_sandbox_offers(&inspection.plan)?;
        }
        Ok(Self {
            source: inspection.source.clone(),
            shown: shown.to_owned(),
            plan: inspection.plan.clone(),
            requirements: Requirements::of(&inspection.listing, &inspection.plan, shown)?,
            options: options.clone(),
        })
    }

    pub fn is_sandboxed(&self) -> bool {
        self.options.sandboxes_folders()
    }

    /// Whether the bot is built and played in the user's own folder.
    pub fn is_in_place(&self) -> bool {
        matches!(self.source, Source::Folder(_)) && !self.options.copies && !self.is_sandboxed()
    }

    /// Checks that one of the plan's commands can start, with the bot's files in `root`.
    pub fn check_startable(&self, step: &PlanCommand, root: &Path) -> Result<()> {
        let command = command_of(step);
        let workdir = root.join(&self.plan.workdir);
        let Err(mut error) = startable::check(&command, &workdir) else {
            return Ok(());
        };
        // A folder may come from a zip file too, as the students' folders in a class's do.
        if self.source.is_archive()
            || self.is_sandboxed() && !workdir.join(command.program()).exists()
        {
            error = startable::explain_venv(&command, error);
        }
        Err(plan::locate_error(step.line.as_ref(), error))
    }

    /// Gives the program for one of the plan's commands, with the bot's files in `root`. It has no
    /// sandbox yet.
    pub fn program(
        &self,
        step: &PlanCommand,
        root: &Path,
        libraries: Option<&Libraries>,
    ) -> Program {
        let mut program = Program::new(command_of(step), root.join(&self.plan.workdir));
        if let Some(libraries) = libraries {
            libraries.add_to(&mut program);
        }
        program
    }
}

fn command_of(step: &PlanCommand) -> CommandLine {
    step.command.clone().with_python(toolchain::python())
}

/// A sandbox shows the program that a command names, so a stranger may not name just any.
fn check_sandbox_offers(plan: &Plan) -> Result<()> {
    for step in plan.build.iter().chain(plan.run()) {
        if !sandbox::offers(step.command.program()) {
            let cause = "in the sandbox, a program must lie in the bot's folder or be on PATH";
            return Err(plan::locate_error(step.line.as_ref(), InputError::new(cause).into()));
        }
    }
    Ok(())
}
