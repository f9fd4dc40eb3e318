//! The user's own process. One that goes over a budget is rebuilt as it was just before.

use botyard_aos::{Child, VmInput, VmOutput, VmOutputs};
use botyard_core::text::without_colours;

use super::error::PromptError;
use super::stored_process::StoredProcess;
use crate::referee::bot_config;

/// The file name that errors give to code that was typed at the prompt.
pub const TYPED_FILE: &str = "aos";

/// The Lua process at the prompt. Each input that it survives is stored.
pub struct UserProcess {
    child: Child,
    pub stored: StoredProcess,
}

impl UserProcess {
    pub async fn restore(mut stored: StoredProcess) -> Result<Self, PromptError> {
        let child = rebuild(&mut stored).await?;
        Ok(Self { child, stored })
    }

    /// Gives each input with its output. An input that goes over a budget is undone, as an error.
    pub async fn handle(
        &mut self,
        mut inputs: Vec<VmInput>,
    ) -> Result<Vec<(VmInput, VmOutput)>, PromptError> {
        let mut handled = Vec::new();
        while !inputs.is_empty() {
            let VmOutputs { mut outputs, fault } = self.child.handle(&inputs).await;
            let Some(fault) = fault else {
                self.stored.save_inputs(&inputs)?;
                handled.extend(inputs.into_iter().zip(outputs));
                break;
            };
            let mut unfinished = outputs.pop().unwrap_or_default();
            self.stored.save_inputs(&inputs[..outputs.len()])?;
            let error = format!("{}: {fault}. The process is as it was before that.", fault.status);
            unfinished.error = Some(error);
            outputs.push(unfinished);
            let used = outputs.len().min(inputs.len());
            handled.extend(inputs.drain(..used).zip(outputs));
            self.child = rebuild(&mut self.stored).await?;
        }
        Ok(handled)
    }

    /// The text that the process's `Prompt()` gives, or a plain one if that fails.
    pub async fn prompt_text(&mut self) -> String {
        let call = VmInput::eval(self.stored.now, TYPED_FILE, "Prompt()");
        if let Ok(handled) = self.handle(vec![call]).await
            && let Some((_, output)) = handled.last()
            && output.error.is_none()
        {
            return without_colours(output.printed.trim_end_matches('\n')).into_owned();
        }
        "aos> ".to_owned()
    }
}

/// Starts a new child, and hands it all the stored inputs.
async fn rebuild(stored: &mut StoredProcess) -> Result<Child, PromptError> {
    let mut config = bot_config(stored.id(), stored.header.seed);
    let name = stored.own_name().unwrap_or("aos");
    config.globals.insert("Name".to_owned(), name.to_owned());
    let mut child = Child::start(&config).await?;
    let handle = async |inputs: &[VmInput]| match child.handle(inputs).await.fault {
        Some(fault) => Err(PromptError::CannotRebuild(fault)),
        None => Ok(()),
    };
    stored.replay(handle).await?;
    Ok(child)
}
