//! A bot at a URL cannot tell two matches apart, so it gets one at a time.

use std::sync::Mutex;
use std::time::Duration;

use botyard_link::http::Url;
use botyard_runner::Bot;

use crate::lock;

static BUSY: Mutex<Vec<Url>> = Mutex::new(Vec::new());

/// While it lives, nothing else in this process gets a claim on any of its URLs.
pub struct UrlClaim(Vec<Url>);

impl UrlClaim {
    pub(crate) const PAUSE: Duration = Duration::from_millis(5);

    pub(crate) fn try_for(bots: &[Bot]) -> Option<Self> {
        let (mut busy, urls) = (lock(&BUSY), || bots.iter().filter_map(Bot::url));
        if urls().any(|url| busy.contains(url)) {
            return None;
        }
        busy.extend(urls().cloned());
        Some(Self(urls().cloned().collect()))
    }

    pub fn wait_for(bot: &Bot) -> Self {
        loop {
            match Self::try_for(std::slice::from_ref(bot)) {
                Some(claim) => return claim,
                None => std::thread::sleep(Self::PAUSE),
            }
        }
    }
}

impl Drop for UrlClaim {
    fn drop(&mut self) {
        lock(&BUSY).retain(|url| !self.0.contains(url));
    }
}
