//! The child's own side: inputs come in on stdin, and outputs go out on stdout.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::{LazyLock, Mutex, MutexGuard};

use botyard_link::system::unbuffered_stdout;
use serde::de::DeserializeOwned;

use super::protocol::{ChildReply, LENGTH_BYTES, REPLY_BYTES, ROLE, frame};
use crate::runtime::{SharedOutbox, budget};
use crate::{Outgoing, Vm, VmConfig, VmInput, VmOutput};

/// The output for the input that is being handled.
static OUTBOX: LazyLock<SharedOutbox> = LazyLock::new(SharedOutbox::default);
/// The outputs that are finished, and that the parent has not been sent yet.
static FINISHED: Mutex<Vec<VmOutput>> = Mutex::new(Vec::new());
static STDOUT: LazyLock<File> = LazyLock::new(|| unbuffered_stdout().expect("it is a pipe"));

/// Runs a Lua process and never returns, if this program was started as a [`crate::Child`].
pub fn run_as_helper_if_asked() {
    if std::env::args_os().nth(1).is_some_and(|role| role == ROLE) {
        serve().expect("the parent keeps to the protocol");
        // Closing the state would run the bot's `__gc` functions.
        std::process::exit(0);
    }
}

fn serve() -> Result<(), Box<dyn std::error::Error>> {
    budget::enforce(reply_and_exit);
    let config: VmConfig = receive().ok_or("no configuration came")?;
    let vm = Box::leak(Box::new(Vm::guarded(&config, OUTBOX.clone())?));
    let mut now = 0;
    while let Some(inputs) = receive::<Vec<VmInput>>() {
        let mut bytes = 0;
        for input in inputs {
            budget::refill(&input, input.at().saturating_sub(now));
            now = input.at();
            let output = vm.handle(&input);
            bytes += size(&output);
            finished().push(output);
            if bytes > REPLY_BYTES {
                break;
            }
        }
        reply(None)?;
    }
    Ok(())
}

fn finished() -> MutexGuard<'static, Vec<VmOutput>> {
    FINISHED.lock().expect("nothing panics while it holds the lock")
}

/// Reads the next frame. Gives `None` once the parent has closed the pipe.
fn receive<T: DeserializeOwned>() -> Option<T> {
    let mut stdin = io::stdin().lock();
    let mut length = [0; LENGTH_BYTES];
    stdin.read_exact(&mut length).ok()?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    stdin.read_exact(&mut bytes).ok()?;
    postcard::from_bytes(&bytes).ok()
}

/// About how many bytes an output takes in a reply.
fn size(VmOutput { sent, printed, first_warning, error }: &VmOutput) -> usize {
    let sent: usize = sent.iter().map(Outgoing::size).sum();
    let warning = first_warning.as_ref().map_or(0, String::len);
    let error = error.as_ref().map_or(0, String::len);
    4 + sent + printed.len() + warning + error
}

fn reply(overrun: Option<String>) -> io::Result<()> {
    let _turn_to_reply = io::stdout().lock();
    let mut outputs = std::mem::take(&mut *finished());
    if overrun.is_some() {
        outputs.push(VmOutput { sent: Vec::new(), ..OUTBOX.take() });
    }
    (&*STDOUT).write_all(&frame(&ChildReply { outputs, overrun }))
}

/// Tells the parent which budget has run out, and ends this program.
fn reply_and_exit(cause: String) -> ! {
    // Holding this keeps the other thread from replying too.
    let _stdout = io::stdout().lock();
    // If the parent is gone, there is nobody to tell.
    let _ = reply(Some(cause));
    std::process::exit(0)
}
