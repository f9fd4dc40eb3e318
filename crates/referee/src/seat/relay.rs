//! A seat whose bot plays at a host on another machine, which judges the replies.

use std::time::Duration;

use botyard_core::Fault;
use botyard_link::{NoReply, Request};

use super::{Link, Seat};
use crate::MatchError;

impl Seat {
    /// Sends a request, and gives the reply as it came. `Err` means that this machine has failed.
    pub async fn relay(
        &mut self,
        request: &Request,
    ) -> Result<Result<Vec<u8>, NoReply>, MatchError> {
        let failure = match self.send(request).await?.outcome {
            Ok(reply) => return Ok(Ok(reply)),
            Err(failure) => failure,
        };
        Ok(Err(match self.crash_behind(&failure).await {
            Some(crash) => NoReply::Gone(Box::new(crash)),
            None => failure,
        }))
    }

    /// Why the bot cannot play, if it has not come up or if its program ends within `wait`.
    pub async fn fault_within(&mut self, wait: Duration) -> Option<Fault> {
        if let Link::Broken(fault) = &self.link {
            return Some(fault.clone());
        }
        let process = self.process.as_mut()?;
        tokio::time::timeout(wait, process.ended()).await.ok()?;
        Some(process.wait_for_crash().await)
    }
}
