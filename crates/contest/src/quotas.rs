//! Rate limits on uploads, challenges and wrong tokens.

use std::hash::Hash;
use std::net::IpAddr;
use std::num::NonZero;

use axum::http::StatusCode;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::api_error::ApiError;

const CHALLENGES_PER_HOUR: NonZero<u32> = NonZero::new(60).unwrap();
const WRONG_TOKENS_PER_MINUTE: NonZero<u32> = NonZero::new(10).unwrap();

/// What each team and each address has used of its rate limits.
pub struct Quotas {
    uploads_by_team: DefaultKeyedRateLimiter<u64>,
    challenges_by_team: DefaultKeyedRateLimiter<u64>,
    wrong_tokens_by_address: DefaultKeyedRateLimiter<IpAddr>,
}

impl Quotas {
    pub fn new(uploads_per_hour: NonZero<u32>) -> Self {
        Self {
            uploads_by_team: RateLimiter::keyed(Quota::per_hour(uploads_per_hour)),
            challenges_by_team: RateLimiter::keyed(Quota::per_hour(CHALLENGES_PER_HOUR)),
            wrong_tokens_by_address: RateLimiter::keyed(Quota::per_minute(WRONG_TOKENS_PER_MINUTE)),
        }
    }

    pub fn count_upload(&self, team: u64) -> Result<(), ApiError> {
        count(&self.uploads_by_team, &team, "uploads")
    }

    pub fn count_challenge(&self, team: u64) -> Result<(), ApiError> {
        count(&self.challenges_by_team, &team, "challenges")
    }

    /// Counts a wrong token, and returns the answer to it. A right token is never limited, or one
    /// person could lock out a whole class behind one address.
    pub fn refuse_token(&self, from: IpAddr) -> ApiError {
        self.wrong_tokens_by_address.retain_recent();
        match count(&self.wrong_tokens_by_address, &from, "wrong tokens") {
            Ok(()) => {
                ApiError::new(StatusCode::UNAUTHORIZED, "this token is wrong, or was revoked")
            }
            Err(too_many) => too_many,
        }
    }
}

fn count<Key: Hash + Eq + Clone>(
    limiter: &DefaultKeyedRateLimiter<Key>,
    key: &Key,
    what: &str,
) -> Result<(), ApiError> {
    limiter.check_key(key).map_err(|not_until| {
        let seconds = not_until.wait_time_from(limiter.clock().now()).as_secs() + 1;
        let message = format!("too many {what}; try again in {seconds} seconds");
        ApiError::new(StatusCode::TOO_MANY_REQUESTS, message)
    })
}
