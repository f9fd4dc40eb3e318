//! A cluster of three nodes that loses one in the middle of a run.

use async_nats::jetstream::Context;
use async_nats::jetstream::stream::{Config, RetentionPolicy};
use futures_util::TryStreamExt;

use super::play_into_round;
use crate::harness::{Gate, NO_HURRY, NatsCluster, TestDir, digests, wait_for_some};

/// Which node is killed.
#[derive(Clone, Copy)]
enum Victim {
    /// The leader of the queue, while the clients are connected to another node.
    Leader,
    /// The one that the clients are connected to, which is not that leader.
    ClientsNode,
    Both,
}

/// The number of the node that leads the queue, once there is one.
fn leader_of_queue(cluster: &NatsCluster) -> usize {
    wait_for_some("the queue has a leader", || {
        cluster.nodes[0].with_client(async |client| {
            let queue = client.get_stream("BOTYARD_JOBS").await.ok()?;
            queue.cached_info().cluster.as_ref()?.leader.as_ref()?.parse().ok()
        })
    })
}

/// On how many nodes each stream lies, and each consumer that the fleet keeps.
async fn copies(client: Context) -> Vec<usize> {
    let mut clusters = Vec::new();
    for info in client.streams().try_collect::<Vec<_>>().await.unwrap() {
        let stream = client.get_stream(&info.config.name).await.unwrap();
        clusters.push(info.cluster);
        for name in ["workers", "coordinator"] {
            clusters.extend(stream.consumer_info(name).await.map(|consumer| consumer.cluster));
        }
    }
    clusters.into_iter().map(|cluster| cluster.unwrap().replicas.len() + 1).collect()
}

fn assert_every_result_comes_once(victim: Victim) {
    let dir = TestDir::new();
    let mut gate = Gate::new(&dir);
    dir.write("hive.sh", gate.script("test_hive"));
    dir.write("mine/bot.toml", "run = 'test_hive'");
    let tournament = format!(
        "tournament ants 'run:sh hive.sh' mine greedy random --format swiss --rounds 3 \
         --games 6 --seed 1 --jobs 1 --set rounds=30 {NO_HURRY}"
    );
    let cluster = NatsCluster::start();
    // The first worker makes the queue.
    drop(cluster.nodes[0].worker());
    assert_eq!(cluster.nodes[0].with_client(copies), [3; 2]);
    let leader = leader_of_queue(&cluster);
    let other = (leader + 1) % 3;
    let (connected, killed) = match victim {
        Victim::Leader => (other, leader),
        Victim::ClientsNode => (other, other),
        Victim::Both => (leader, leader),
    };

    let node = &cluster.nodes[connected];
    let _worker = node.worker();
    let coordinator =
        dir.start(&format!("botyard {tournament} --out remote --json --nats {}", node.url));
    play_into_round(&dir, &mut gate, 1);
    assert_eq!(node.with_client(copies), [3; 5]);
    play_into_round(&dir, &mut gate, 2);
    cluster.nodes[killed].kill();
    // This worker has yet to fetch the bot.
    let _late_worker = cluster.nodes[(killed + 1) % 3].worker();
    gate.open();

    assert_eq!(coordinator.finish().json(), dir.json(&format!("{tournament} --out local")));
    assert_eq!(digests(&dir, "remote"), digests(&dir, "local"));
}

#[test]
#[ignore = "needs NATS and bubblewrap"]
fn a_run_survives_the_loss_of_the_leader() {
    assert_every_result_comes_once(Victim::Leader);
}

#[test]
#[ignore = "needs NATS and bubblewrap"]
fn a_run_survives_the_loss_of_the_node_that_its_clients_use() {
    assert_every_result_comes_once(Victim::ClientsNode);
}

#[test]
#[ignore = "needs NATS and bubblewrap"]
fn a_run_survives_the_loss_of_a_leader_that_its_clients_use() {
    assert_every_result_comes_once(Victim::Both);
}

#[test]
#[ignore = "needs NATS"]
fn a_queue_without_replicas_gets_them_and_a_run_starts_on_two_nodes() {
    let dir = TestDir::new();
    let cluster = NatsCluster::start();
    let single = Config {
        name: "BOTYARD_JOBS".into(),
        subjects: vec!["botyard.jobs.*".into()],
        retention: RetentionPolicy::WorkQueue,
        ..Config::default()
    };
    let node = &cluster.nodes[0];
    wait_for_some("the queue is made", || {
        node.with_client(async |client| client.create_stream(&single).await.ok().map(drop))
    });
    let _worker = node.worker();
    let tournament = format!("tournament ants idle random --set rounds=5 --nats {}", node.url);
    assert_eq!(dir.json(&tournament)["matches"], 10);
    assert_eq!(node.with_client(copies), [3; 2]);

    cluster.nodes[1].kill();
    assert_eq!(dir.json(&tournament)["matches"], 10);
}
