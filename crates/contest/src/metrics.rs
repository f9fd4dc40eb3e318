//! What `/metrics` tells Prometheus.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use crate::error::Result;
use crate::store::Db;

/// A family of counters with this many labels.
type Counters<const LABELS: usize> = Family<[(&'static str, String); LABELS], Counter>;

/// The server's counters and gauges.
pub struct Metrics {
    matches: Counters<1>,
    unplayed_matches: Counter,
    checks: Counters<1>,
    requests: Counters<2>,
    request_seconds: Histogram,
    waiting_matches: Gauge,
    waiting_checks: Gauge,
    replay_bytes: Gauge,
    registry: Registry,
}

impl Metrics {
    pub fn new() -> Self {
        let mut registry = Registry::with_prefix("botyard");
        let request_seconds = Histogram::new(exponential_buckets(0.001, 4.0, 8));
        registry.register("request_seconds", "The time to answer", request_seconds.clone());
        let unplayed_help = "Matches that failed for the arena's reasons";
        Self {
            matches: add(&mut registry, "matches", "Matches recorded"),
            unplayed_matches: add(&mut registry, "unplayed_matches", unplayed_help),
            checks: add(&mut registry, "checks", "Versions checked"),
            requests: add(&mut registry, "requests", "Requests answered"),
            waiting_matches: add(&mut registry, "waiting_matches", "Matches in play or waiting"),
            waiting_checks: add(
                &mut registry,
                "waiting_checks",
                "Versions being checked or waiting",
            ),
            replay_bytes: add(&mut registry, "replay_bytes", "What counts against replay_space"),
            request_seconds,
            registry,
        }
    }

    pub fn count_match(&self, game_name: &str) {
        self.matches.get_or_create(&[("game", game_name.to_owned())]).inc();
    }

    pub fn count_unplayed_match(&self) {
        self.unplayed_matches.inc();
    }

    pub fn count_check(&self, outcome: &str) {
        self.checks.get_or_create(&[("outcome", outcome.to_owned())]).inc();
    }

    pub fn count_request(&self, route: String, status: u16, seconds: f64) {
        self.requests.get_or_create(&[("route", route), ("status", status.to_string())]).inc();
        self.request_seconds.observe(seconds);
    }

    /// Reads the gauges from the database, and writes all metrics in the OpenMetrics format.
    pub fn to_text(&self, db: Db) -> Result<String> {
        self.waiting_matches.set(db.fixture_count()? as i64);
        self.waiting_checks.set(db.unchecked_versions()?.len() as i64);
        self.replay_bytes.set(db.replay_bytes()? as i64);
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string can be written to");
        Ok(text)
    }
}

fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}
