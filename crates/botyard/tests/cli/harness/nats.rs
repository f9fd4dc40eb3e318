//! A real NATS server on the loopback interface, and workers for it.

use std::fs;

use async_nats::jetstream::{self, Context};
use futures_util::TryStreamExt;
#[cfg(unix)]
use rustix::process::Signal;

use super::process::RunningCommand;
use super::test_dir::TestDir;

/// A running `nats-server` with a store of its own.
pub struct NatsServer {
    process: RunningCommand,
    pub url: String,
    dir: TestDir,
}

/// A running `botyard worker` with a cache of its own.
pub struct WorkerProcess {
    pub process: RunningCommand,
    _dir: TestDir,
}

impl NatsServer {
    pub fn start(flags: &str) -> Self {
        Self::start_command(&format!("nats-server -js -a 127.0.0.1 -p -1 -sd store {flags}"))
    }

    /// Starts a server with this text as its configuration file.
    pub fn with_config(config: &str) -> Self {
        let dir = TestDir::new();
        dir.write("nats.conf", config);
        Self::start(&format!("-c {}", dir.quoted_path("nats.conf")))
    }

    pub(super) fn start_command(command: &str) -> Self {
        let dir = TestDir::new();
        let mut process = dir.start(command);
        let address = process.wait_for("Listening for client connections on");
        process.wait_for("Server is ready");
        Self { process, url: format!("nats://{address}"), dir }
    }

    #[cfg(unix)]
    pub fn kill(&self) {
        self.process.signal(Signal::KILL);
    }

    /// Kills the server, and gives all that it has logged.
    #[cfg(unix)]
    pub fn kill_for_log(self) -> String {
        self.kill();
        self.process.finish().stderr
    }

    /// Kills the server, and starts another on the same port.
    #[cfg(unix)]
    pub fn restart(&mut self, keeps_store: bool) {
        self.kill();
        self.process.child.wait().unwrap();
        if !keeps_store {
            fs::remove_dir_all(self.dir.path("store")).unwrap();
        }
        let (_, port) = self.url.rsplit_once(':').unwrap();
        self.process = self.dir.start(&format!("nats-server -js -a 127.0.0.1 -p {port} -sd store"));
        self.process.wait_for("Server is ready");
    }

    pub fn worker(&self) -> WorkerProcess {
        self.worker_with(&[])
    }

    /// Starts a worker with these environment variables.
    pub fn worker_with(&self, variables: &[(&str, &str)]) -> WorkerProcess {
        self.worker_in(TestDir::new(), variables)
    }

    /// Starts the program of `dir` as a worker, with these environment variables.
    pub fn worker_in(&self, dir: TestDir, variables: &[(&str, &str)]) -> WorkerProcess {
        let worker = format!("{} worker --jobs 1 --nats {}", dir.program(), self.url);
        let mut command = dir.command(&worker);
        command.envs(variables.iter().copied());
        let mut process = RunningCommand::new(command);
        process.wait_for("is ready");
        WorkerProcess { process, _dir: dir }
    }

    /// Runs `work` with a connection of the test's own.
    pub fn with_client<T>(&self, work: impl AsyncFnOnce(Context) -> T) -> T {
        let connect_and_work = async {
            let client = async_nats::connect(&self.url).await.unwrap();
            work(jetstream::new(client)).await
        };
        botyard_link::block_on(connect_and_work).unwrap()
    }

    /// Checks that nothing is left but the queue of jobs, and that the queue is empty.
    #[track_caller]
    pub fn assert_empty(&self) {
        let streams: Vec<_> =
            self.with_client(async |client| client.streams().try_collect().await.unwrap());
        let [queue] = streams.try_into().unwrap();
        assert_eq!(queue.config.name, "BOTYARD_JOBS");
        assert_eq!(queue.state.messages, 0);
    }
}
