//! What `/metrics` tells Prometheus.

use anyhow::Result;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use crate::store::Db;

type Counters<const LABELS: usize> = Family<[(&'static str, String); LABELS], Counter>;

pub struct Metrics {
    pub matches: Counters<1>,
    pub unplayed: Counter,
    pub checks: Counters<1>,
    pub requests: Counters<2>,
    pub request_seconds: Histogram,
    waiting_matches: Gauge,
    waiting_checks: Gauge,
    replay_bytes: Gauge,
    registry: Registry,
}

impl Metrics {
    pub fn new() -> Self {
        fn add<M: Metric + Clone + Default>(to: &mut Registry, name: &str, help: &str) -> M {
            let metric = M::default();
            to.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("botyard");
        let request_seconds = Histogram::new(exponential_buckets(0.001, 4.0, 8));
        registry.register("request_seconds", "The time to answer", request_seconds.clone());
        let to = &mut registry;
        Self {
            matches: add(to, "matches", "Matches recorded"),
            unplayed: add(to, "unplayed_matches", "Matches that failed for the arena's reasons"),
            checks: add(to, "checks", "Versions checked"),
            requests: add(to, "requests", "Requests answered"),
            waiting_matches: add(to, "waiting_matches", "Matches in play or waiting"),
            waiting_checks: add(to, "waiting_checks", "Versions being checked or waiting"),
            replay_bytes: add(to, "replay_bytes", "What counts against replay_space"),
            request_seconds,
            registry,
        }
    }

    pub fn to_text(&self, db: Db) -> Result<String> {
        self.waiting_matches.set(db.fixtures_in_all()? as i64);
        self.waiting_checks.set(db.unchecked_versions()?.len() as i64);
        self.replay_bytes.set(db.replay_bytes()? as i64);
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)?;
        Ok(text)
    }
}
