//! Botyard's side of a child: starting it, and asking it to handle inputs.

use std::io;
use std::pin::pin;
use std::time::Duration;

use botyard_core::{Fault, Status};
use botyard_link::{Clock, Process, Program, ReplyPipe, RequestPipe};
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};

use super::protocol::{ChildReply, REPLY_BYTES, ROLE, frame};
use crate::{VmConfig, VmInput, VmOutput};

/// A child keeps to its own budget of processor time, so only a suspended one takes this long.
const REPLY_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_FRAME_BYTES: usize = 16 * REPLY_BYTES;

/// What came of handing a process a list of inputs.
#[derive(Default)]
pub struct VmOutputs {
    /// An output for each input, up to the one at which the process failed.
    pub outputs: Vec<VmOutput>,
    /// Why the process is gone, if it is.
    pub fault: Option<Fault>,
}

/// A Lua process with budgets, in a program of its own.
pub struct Child {
    process: Process,
    requests: RequestPipe,
    replies: BufReader<ReplyPipe>,
}

impl Child {
    pub async fn start(config: &VmConfig) -> io::Result<Self> {
        let (process, lines) = Process::start_on_stdio(&Program::myself(ROLE)?, &[], ROLE)?;
        let (mut requests, replies) = lines.into_pipes();
        requests.write_all(&frame(config)).await?;
        Ok(Self { process, requests, replies })
    }

    /// Has the process handle the inputs in order, until one of them ends it.
    pub async fn handle(&mut self, inputs: &[VmInput]) -> VmOutputs {
        let mut outputs = Vec::new();
        while outputs.len() < inputs.len() {
            let reply = match self.ask(&inputs[outputs.len()..]).await {
                Ok(reply) => reply,
                Err(fault) => return VmOutputs { outputs, fault: Some(fault) },
            };
            outputs.extend(reply.outputs);
            if let Some(cause) = reply.overrun {
                let last_input = &inputs[outputs.len().clamp(1, inputs.len()) - 1];
                let cause = format!("{cause}, while {}", last_input.describe());
                return VmOutputs { outputs, fault: Some(Fault::new(Status::OverBudget, cause)) };
            }
        }
        VmOutputs { outputs, fault: None }
    }

    async fn ask(&mut self, inputs: &[VmInput]) -> Result<ChildReply, Fault> {
        let mut timer = self.process.timer(Clock::Running);
        let mut asking = pin!(async {
            match self.exchange(&frame(inputs)).await {
                Some(reply) => Ok(reply),
                None => Err(self.crash().await),
            }
        });
        loop {
            // Its budgets hold however busy this machine is, so a starved child is waited for.
            let Ok(in_time) = timer.within(REPLY_TIMEOUT, &mut asking).await else { continue };
            let stalled =
                || Fault::new(Status::OverBudget, format!("it stalled for {REPLY_TIMEOUT:?}"));
            return in_time.unwrap_or_else(|| Err(stalled()));
        }
    }

    /// Gives `None` if the child has ended, or does not keep to the protocol.
    async fn exchange(&mut self, request: &[u8]) -> Option<ChildReply> {
        self.requests.write_all(request).await.ok()?;
        let length = self.replies.read_u32_le().await.ok()? as usize;
        if length > MAX_FRAME_BYTES {
            return None;
        }
        let mut bytes = vec![0; length];
        self.replies.read_exact(&mut bytes).await.ok()?;
        postcard::from_bytes(&bytes).ok()
    }

    /// Waits until the child has ended, and gives that as a fault.
    async fn crash(&mut self) -> Fault {
        let crash = self.process.wait_for_crash().await;
        let exit_status = self.process.ended().await;
        Fault { cause: format!("its Lua process {exit_status}"), ..crash }
    }
}
