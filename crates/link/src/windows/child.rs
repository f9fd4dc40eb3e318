//! A running program, in a job of its own.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, io, thread};

use botyard_core::ExitStatus;
use tokio::process::Command;
use windows_sys::Win32::Foundation::{ERROR_FILE_NOT_FOUND, HANDLE, NTSTATUS};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use super::job::Job;
use super::scheduler::ProcessTree;
use crate::not_linux::refuse_sandbox;
use crate::program::Streams;
use crate::{Network, Program, start_failure, toolchain};

/// How often to look whether killed processes have ended, and for how long.
const POLL: Duration = Duration::from_millis(1);
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The documented way needs the handle of the first thread, which std does not give out.
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// A program and all that it starts. Dropping it ends them.
pub struct Child {
    job: Arc<Job>,
    /// The program's first process, or why there is none.
    process: Result<tokio::process::Child, ExitStatus>,
}

impl Child {
    /// Starts a program, and gives the network in which it can be reached. An error is this
    /// machine's. What is wrong with the program shows in how it ends.
    pub fn spawn(
        program: &Program,
        variables: &[(&str, OsString)],
        streams: Streams,
    ) -> io::Result<(Self, Network)> {
        refuse_sandbox(program)?;
        let job = Arc::new(Job::for_program()?);
        let folder = path::absolute(&program.folder)?;
        if !folder.is_dir() {
            return Err(io::Error::new(io::ErrorKind::NotFound, "the program's folder is gone"));
        }
        let name = program.command.program();
        let started = find(name, &folder).and_then(|file| {
            let mut command = Command::new(file);
            command.args(&program.command.words()[1..]).current_dir(&folder);
            command.envs(variables.iter().cloned());
            command.stdin(streams.stdin).stdout(streams.stdout).stderr(streams.stderr);
            // It must start nothing before it is in its job. In its own group it gets no Ctrl-C.
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
            command.kill_on_drop(true).spawn()
        });
        if let Ok(process) = &started {
            run_in(&job, process)?;
        }
        let process = started.map_err(|error| explain(name, &folder, &error));
        Ok((Self { job, process }, Network::Open))
    }

    pub fn tree(&self) -> ProcessTree {
        ProcessTree::of(self.job.clone())
    }

    /// Waits until the program and all that it started have ended. Can be cancelled and repeated.
    pub async fn ended(&mut self) -> ExitStatus {
        let exit_status = match &mut self.process {
            Ok(process) => process.wait().await,
            Err(not_started) => return not_started.clone(),
        };
        self.job.kill();
        while !self.job.processes().is_empty() {
            tokio::time::sleep(POLL).await;
        }
        match exit_status {
            Ok(status) => status.code().map_or(ExitStatus::Lost, ExitStatus::Exited),
            Err(error) => ExitStatus::MachineFailed(error.to_string()),
        }
    }

    /// Ends the program and all that it started, and waits for that.
    pub async fn kill(&mut self) {
        self.job.kill();
        self.ended().await;
    }
}

impl Drop for Child {
    /// Waits, as Windows can neither delete nor replace a file that a process is using.
    fn drop(&mut self) {
        self.job.kill();
        let give_up_at = Instant::now() + KILL_TIMEOUT;
        while !self.job.processes().is_empty() && Instant::now() < give_up_at {
            thread::sleep(POLL);
        }
    }
}

/// Finds a program as a shell would. Windows itself tries no suffix but `.exe`, and takes a
/// relative path from Botyard's folder.
fn find(name: &str, folder: &Path) -> io::Result<PathBuf> {
    let found = which::which_in(name, env::var_os("PATH"), folder);
    found.map_err(|_| io::Error::from_raw_os_error(ERROR_FILE_NOT_FOUND.cast_signed()))
}

/// Puts a suspended process into a job, and lets it run.
fn run_in(job: &Job, process: &tokio::process::Child) -> io::Result<()> {
    let handle = process.raw_handle().expect("nobody has waited for it");
    job.add(handle)?;
    // SAFETY: the handle is open while `process` lives.
    match unsafe { NtResumeProcess(handle) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!("cannot let a program run: {status:#010X}"))),
    }
}

fn explain(name: &str, folder: &Path, error: &io::Error) -> ExitStatus {
    let file = if toolchain::is_known(name) { name.into() } else { folder.join(name) };
    start_failure::explain(&file, error)
}
