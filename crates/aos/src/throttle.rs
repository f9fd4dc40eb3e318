//! The limit on how fast a process may send.

/// A rate limit that lets through 100 messages a virtual second, in bursts of 200.
#[derive(Debug, Clone, Copy, Default)]
pub struct Throttle {
    /// When the messages so far would all have gone, had they been sent at the steady rate.
    clear_at: u64,
}

impl Throttle {
    pub const PER_SECOND: u64 = 100;
    pub const BURST: u64 = 200;

    /// Whether one more message may go now. If so, it is counted.
    pub fn allows(&mut self, now: u64) -> bool {
        const COST: u64 = 1000 / Throttle::PER_SECOND;
        let clear_at = self.clear_at.max(now) + COST;
        let is_allowed = clear_at <= now + Self::BURST * COST;
        if is_allowed {
            self.clear_at = clear_at;
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends until a message is refused, and counts those that went through.
    fn flood(throttle: &mut Throttle, now: u64) -> usize {
        let mut allowed = 0;
        while throttle.allows(now) {
            allowed += 1;
        }
        allowed
    }

    #[test]
    fn a_burst_is_followed_by_the_steady_rate() {
        let mut throttle = Throttle::default();
        assert_eq!(flood(&mut throttle, 0), 200);
        assert_eq!(flood(&mut throttle, 1000), 100);
        assert_eq!(flood(&mut throttle, 9000), 200);
    }
}
