//! The child's side: stimuli come in, and reactions go out.

use std::io::{self, Read};
use std::sync::{LazyLock, Mutex};

use serde::de::DeserializeOwned;

use super::{ANSWER_BYTES, Answer, ROLE, frame};
use crate::runtime::{Draft, budget};
use crate::{Vm, VmConfig, VmInput, VmOutput};

static DRAFT: LazyLock<Draft> = LazyLock::new(Draft::default);
static DONE: Mutex<Vec<VmOutput>> = Mutex::new(Vec::new());

/// Never returns if this program was started as a [`super::Child`].
pub fn take_over_if_asked() {
    if std::env::args_os().nth(1).is_some_and(|role| role == ROLE) {
        serve().expect("the parent keeps to the protocol");
        // Closing the state would run the bot's `__gc` functions.
        std::process::exit(0);
    }
}

fn serve() -> Result<(), Box<dyn std::error::Error>> {
    budget::enforce(give_up);
    let birth: VmConfig = receive().ok_or("no birth")?;
    let vm = Box::leak(Box::new(Vm::new(&birth, DRAFT.clone(), true)?));
    let mut now = 0;
    while let Some(stimuli) = receive::<Vec<VmInput>>() {
        let mut bytes = 0;
        for stimulus in stimuli {
            budget::earn(&stimulus, stimulus.at().saturating_sub(now));
            now = stimulus.at();
            let reaction = vm.react(&stimulus);
            bytes += size(&reaction);
            DONE.lock()?.push(reaction);
            if bytes > ANSWER_BYTES {
                break;
            }
        }
        answer(None)?;
    }
    Ok(())
}

/// `None` once the parent has hung up.
fn receive<T: DeserializeOwned>() -> Option<T> {
    let (mut stdin, mut length) = (io::stdin().lock(), [0; 4]);
    stdin.read_exact(&mut length).ok()?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    stdin.read_exact(&mut bytes).ok()?;
    postcard::from_bytes(&bytes).ok()
}

fn size(VmOutput { sent, printed, error }: &VmOutput) -> usize {
    let sent = sent.iter().map(|message| message.content.size() + message.target.len());
    4 + sent.sum::<usize>() + printed.len() + error.as_ref().map_or(0, String::len)
}

fn answer(overrun: Option<String>) -> io::Result<()> {
    let stdout = io::stdout().lock();
    let mut reactions =
        std::mem::take(&mut *DONE.lock().expect("nothing panics while it holds it"));
    reactions.extend(overrun.is_some().then(|| VmOutput { sent: Vec::new(), ..DRAFT.take() }));
    // Past std's buffer, which would cut the frame up at its line feeds.
    let mut unsent = &frame(&Answer { reactions, overrun })[..];
    while !unsent.is_empty() {
        unsent = &unsent[rustix::io::write(&stdout, unsent)?..];
    }
    Ok(())
}

fn give_up(cause: String) -> ! {
    // Holding this keeps the other thread from answering too.
    let _stdout = io::stdout().lock();
    // If the parent is gone, there is nobody to tell.
    let _ = answer(Some(cause));
    std::process::exit(0)
}
