//! Three real NATS servers that form a JetStream cluster.

use std::hash::{BuildHasher, RandomState};

use super::nats::NatsServer;

const CLIENT_PORT: u16 = 14222;
const ROUTE_PORT: u16 = 16222;

/// A running cluster. Each node's name is its index.
pub struct NatsCluster {
    pub nodes: [NatsServer; 3],
}

impl NatsCluster {
    /// The nodes must know each other's ports beforehand, so each gets a loopback address by lot.
    pub fn start() -> Self {
        let [.., second, third] = RandomState::new().hash_one(()).to_le_bytes();
        let hosts = [2, 3, 4].map(|last| format!("127.{second}.{third}.{last}"));
        Self::start_on("", &hosts, "")
    }

    /// Starts a node at each of the hosts, with `prefix` before its command and `flags` after it.
    pub fn start_on(prefix: &str, hosts: &[String; 3], flags: &str) -> Self {
        let routes = hosts.clone().map(|host| format!("nats://{host}:{ROUTE_PORT}"));
        let start_node = |index: usize| {
            let host = &hosts[index];
            NatsServer::start_command(&format!(
                "{prefix} nats-server -js -sd store -a {host} -p {CLIENT_PORT} -n {index} \
                 --cluster_name fleet --cluster {} --routes {} {flags}",
                routes[index],
                routes.join(","),
            ))
        };
        Self { nodes: std::array::from_fn(start_node) }
    }
}
