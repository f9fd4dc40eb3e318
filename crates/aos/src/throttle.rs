/// Lets through 100 messages a virtual second, in bursts of 200.
#[derive(Debug, Clone, Copy, Default)]
pub struct Throttle {
    /// When all that it has let through is paid off.
    clear_at: u64,
}

impl Throttle {
    pub const A_SECOND: u64 = 100;
    pub const BURST: u64 = 200;

    pub fn allows(&mut self, now: u64) -> bool {
        const COST: u64 = 1000 / Throttle::A_SECOND;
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

    #[test]
    fn a_burst_is_followed_by_the_steady_rate() {
        let mut throttle = Throttle::default();
        let allowed = [0, 1000, 9000].map(|now| (0..500).filter(|_| throttle.allows(now)).count());
        assert_eq!(allowed, [200, 100, 200]);
    }
}
