//! Rate limits on uploads, challenges and wrong tokens.

use std::collections::VecDeque;
use std::hash::Hash;
use std::net::IpAddr;
use std::num::NonZero;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use botyard_core::lock;
use botyard_core::text::counted;
use lru::LruCache;

use crate::api_error::ApiError;

const CHALLENGES_PER_HOUR: usize = 60;
const WRONG_TOKENS_PER_MINUTE: usize = 10;
/// A limit forgets the team or the address that it has not seen for longest.
const MOST_KEYS: NonZero<usize> = NonZero::new(50_000).unwrap();

/// What each team and each address has used of its rate limits.
pub struct Quotas {
    pub uploads: RateLimit<u64>,
    pub challenges: RateLimit<u64>,
    wrong_tokens: RateLimit<IpAddr>,
}

impl Quotas {
    pub fn new(uploads_per_hour: NonZero<u32>) -> Self {
        let hour = Duration::from_hours(1);
        let minute = Duration::from_mins(1);
        Self {
            uploads: RateLimit::new("uploads", uploads_per_hour.get() as usize, hour),
            challenges: RateLimit::new("challenges", CHALLENGES_PER_HOUR, hour),
            wrong_tokens: RateLimit::new("wrong tokens", WRONG_TOKENS_PER_MINUTE, minute),
        }
    }

    /// Counts a wrong token, and returns the answer to it. A right token is never limited, or one
    /// person could lock out a whole class behind one address.
    pub fn refuse_token(&self, from: IpAddr) -> ApiError {
        let wrong = ApiError::new(StatusCode::UNAUTHORIZED, "this token is wrong, or was revoked");
        self.wrong_tokens.count(from).err().unwrap_or(wrong)
    }
}

/// Allows each key so many events in any span of one period. A token bucket would allow twice
/// that: a full bucket, and its refill.
pub struct RateLimit<Key> {
    what: &'static str,
    most: usize,
    period: Duration,
    times_by_key: Mutex<LruCache<Key, VecDeque<Instant>>>,
}

impl<Key: Hash + Eq> RateLimit<Key> {
    fn new(what: &'static str, most: usize, period: Duration) -> Self {
        let mut times_by_key = LruCache::unbounded();
        times_by_key.resize(MOST_KEYS);
        Self { what, most, period, times_by_key: Mutex::new(times_by_key) }
    }

    /// Counts an event, or refuses it.
    pub fn count(&self, key: Key) -> Result<(), ApiError> {
        self.count_at(key, Instant::now())
    }

    /// Takes the latest event back, as it has come to nothing.
    pub fn refund(&self, key: &Key) {
        if let Some(times) = lock(&self.times_by_key).get_mut(key) {
            times.pop_back();
        }
    }

    fn count_at(&self, key: Key, now: Instant) -> Result<(), ApiError> {
        let mut times_by_key = lock(&self.times_by_key);
        let times = times_by_key.get_or_insert_mut(key, VecDeque::new);
        while times.pop_front_if(|time| *time + self.period <= now).is_some() {}
        if times.len() < self.most {
            times.push_back(now);
            return Ok(());
        }
        let wait = times[0] + self.period - now;
        let message = format!("too many {}; try again in {}", self.what, in_words(wait));
        Err(ApiError::new(StatusCode::TOO_MANY_REQUESTS, message))
    }
}

fn in_words(wait: Duration) -> String {
    match wait.as_secs() as usize + 1 {
        seconds @ ..120 => counted(seconds, "second"),
        seconds => counted(seconds.div_ceil(60), "minute"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_hour_has_more_events_than_the_limit() {
        let limit = RateLimit::new("uploads", 20, Duration::from_hours(1));
        let start = Instant::now();
        let try_at = |minute| limit.count_at(1, start + Duration::from_mins(minute));
        let allowed = Vec::from_iter((0..120).filter(|&minute| try_at(minute).is_ok()));
        assert_eq!(allowed, Vec::from_iter((0..20).chain(60..80)));
        assert_eq!(try_at(100).unwrap_err().message, "too many uploads; try again in 21 minutes");
        assert!(limit.count_at(2, start).is_ok());
    }
}
