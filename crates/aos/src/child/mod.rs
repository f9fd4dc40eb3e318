//! A Lua process in a program of its own, which can be killed whatever it is doing.

mod inside;

use std::io;
use std::time::Duration;

use botyard_core::{Fault, Status};
use botyard_link::{Process, Program};
pub use inside::take_over_if_asked;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe;

use crate::{VmConfig, VmInput, VmOutput};

const ROLE: &str = "aos-process";
/// The child keeps to its own budget of processor time, so this is for one that has been stopped.
const PATIENCE: Duration = Duration::from_secs(60);
/// Past this the child answers, and is asked again for the rest.
const ANSWER_BYTES: usize = 1 << 20;

#[derive(Default, Serialize, Deserialize)]
struct Answer {
    /// To the first stimuli, in order.
    reactions: Vec<VmOutput>,
    /// Why the child has ended. The last reaction is as far as it got.
    overrun: Option<String>,
}

pub struct VmOutputs {
    /// One for each stimulus, up to the one at which it failed.
    pub each: Vec<VmOutput>,
    /// After this the process is gone.
    pub fault: Option<Fault>,
}

pub struct Child {
    process: Process,
    requests: pipe::Sender,
    answers: BufReader<pipe::Receiver>,
}

impl Child {
    pub async fn start(birth: &VmConfig) -> io::Result<Self> {
        let (process, lines) = Process::start_on_stdio(&Program::myself(ROLE), &[], ROLE)?;
        let (mut requests, answers) = lines.into_pipes();
        requests.write_all(&frame(birth)).await?;
        Ok(Self { process, requests, answers })
    }

    pub async fn react(&mut self, stimuli: &[VmInput]) -> VmOutputs {
        let mut each = Vec::new();
        while each.len() < stimuli.len() {
            let first = each.len();
            let fault = match self.ask(&stimuli[first..]).await {
                Ok(Answer { reactions, overrun }) => {
                    each.extend(reactions);
                    let Some(cause) = overrun else { continue };
                    let doing = stimuli[each.len().clamp(1, stimuli.len()) - 1].describe();
                    Fault::new(Status::OverBudget, format!("{cause}, while {doing}"))
                }
                Err(fault) => fault,
            };
            return VmOutputs { each, fault: Some(fault) };
        }
        VmOutputs { each, fault: None }
    }

    async fn exchange(&mut self, request: &[u8]) -> Option<Answer> {
        self.requests.write_all(request).await.ok()?;
        let length = self.answers.read_u32_le().await.ok()? as usize;
        let mut bytes = vec![0; Some(length).filter(|&length| length <= 16 * ANSWER_BYTES)?];
        self.answers.read_exact(&mut bytes).await.ok()?;
        postcard::from_bytes(&bytes).ok()
    }

    async fn ask(&mut self, stimuli: &[VmInput]) -> Result<Answer, Fault> {
        let asked = async {
            match self.exchange(&frame(stimuli)).await {
                Some(answer) => Ok(answer),
                None => {
                    let crash = self.process.crash().await;
                    let cause = format!("its Lua process {}", self.process.ended().await);
                    Err(Fault { cause, ..crash })
                }
            }
        };
        let stalled = || Fault::new(Status::OverBudget, format!("it stalled for {PATIENCE:?}"));
        tokio::time::timeout(PATIENCE, asked).await.unwrap_or_else(|_| Err(stalled()))
    }
}

/// Its length, and then the value as postcard, which costs a third of what JSON does.
fn frame(value: &(impl Serialize + ?Sized)) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(2048);
    bytes.extend([0; 4]);
    let mut bytes = postcard::to_extend(value, bytes).expect("these types have a size");
    let length = bytes.len() as u32 - 4;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    bytes
}
