//! A bot at a URL cannot tell two matches apart, so it gets one at a time.

use std::sync::Mutex;
use std::time::Duration;

use botyard_bots::Bot;
use botyard_core::lock;
use botyard_link::http::Url;

const RETRY_AFTER: Duration = Duration::from_millis(5);

static CLAIMED: Mutex<Vec<Url>> = Mutex::new(Vec::new());

/// The right to use some URLs. While it lives, nothing else in this process can claim them.
pub struct UrlClaim(Vec<Url>);

impl UrlClaim {
    /// Claims the URLs of all these bots, or gives `None` if one of them is in use.
    pub(crate) fn try_for(bots: &[Bot]) -> Option<Self> {
        let urls = bots.iter().filter_map(Bot::url);
        let mut claimed = lock(&CLAIMED);
        if urls.clone().any(|url| claimed.contains(url)) {
            return None;
        }
        claimed.extend(urls.clone().cloned());
        Some(Self(urls.cloned().collect()))
    }

    /// Blocks until the bot's URL is free, if it has one.
    pub fn wait_for(bot: &Bot) -> Self {
        loop {
            match Self::try_for(std::slice::from_ref(bot)) {
                Some(claim) => return claim,
                None => std::thread::sleep(RETRY_AFTER),
            }
        }
    }
}

impl Drop for UrlClaim {
    fn drop(&mut self) {
        lock(&CLAIMED).retain(|url| !self.0.contains(url));
    }
}
