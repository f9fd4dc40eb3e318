//! The user's own process. One that goes over a budget is rebuilt as it was just before.

use anyhow::bail;
use botyard_aos::{Child, VmInput, VmOutput, VmOutputs};
use botyard_core::text::without_colours;

use super::TYPED;
use super::journal::Journal;
use crate::referee::birth;

pub struct Process {
    child: Child,
    pub journal: Journal,
}

impl Process {
    pub async fn restore(mut journal: Journal) -> anyhow::Result<Self> {
        Ok(Self { child: rebuild(&mut journal).await?, journal })
    }

    pub async fn react(
        &mut self,
        mut stimuli: Vec<VmInput>,
    ) -> anyhow::Result<Vec<(VmInput, VmOutput)>> {
        let mut outcomes = Vec::new();
        while !stimuli.is_empty() {
            let VmOutputs { mut each, fault } = self.child.react(&stimuli).await;
            let Some(fault) = fault else {
                self.journal.append(&stimuli)?;
                outcomes.extend(stimuli.into_iter().zip(each));
                break;
            };
            let cut_short = each.pop().unwrap_or_default();
            self.journal.append(&stimuli[..each.len()])?;
            let error = format!("{}: {fault}. The process is as it was before that.", fault.status);
            each.push(VmOutput { error: Some(error), ..cut_short });
            outcomes.extend(stimuli.drain(..each.len().min(stimuli.len())).zip(each));
            self.child = rebuild(&mut self.journal).await?;
        }
        Ok(outcomes)
    }

    /// What `Prompt()` gives.
    pub async fn prompt(&mut self) -> String {
        let asked = self.react(vec![VmInput::eval(self.journal.now, TYPED, "Prompt()")]).await;
        let answer = asked.ok().and_then(|mut all| all.pop()).filter(|(_, it)| it.error.is_none());
        answer.map_or("aos> ".to_owned(), |(_, it)| {
            without_colours(it.printed.trim_end_matches('\n')).into_owned()
        })
    }
}

async fn rebuild(journal: &mut Journal) -> anyhow::Result<Child> {
    let mut birth = birth(journal.id(), journal.header.seed);
    birth.globals.insert(
        "Name".to_owned(),
        if journal.header.name == "default" {
            TYPED.to_owned()
        } else {
            journal.header.name.clone()
        },
    );
    let mut child = Child::start(&birth).await?;
    journal
        .read(async |stimuli| match child.react(stimuli).await.fault {
            Some(fault) => {
                bail!("the process cannot be rebuilt: {fault}; --fresh starts over")
            }
            None => Ok(()),
        })
        .await?;
    Ok(child)
}
