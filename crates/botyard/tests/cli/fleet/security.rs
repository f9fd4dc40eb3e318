//! Logging in to NATS, and TLS.

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread;

use rcgen::{BasicConstraints, CertificateParams, IsCa, KeyPair};
use tokio::io::copy_bidirectional;
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::harness::{NatsCluster, NatsServer, RunningCommand, TestDir, assert_contains};

/// Addresses that are not loopback, and that only a [`PrivateNetwork`] has.
const REMOTE_HOSTS: [&str; 2] = ["192.0.2.1", "192.0.2.2"];
const BRIEF_TOURNAMENT: &str = "tournament ants idle random --games 1 --set rounds=5";

/// A network namespace of the test's own, from which nothing can leave.
struct PrivateNetwork(RunningCommand);

impl PrivateNetwork {
    fn new(dir: &TestDir) -> Self {
        let [first, second] = REMOTE_HOSTS;
        let script = format!(
            "ip link set lo up && ip address add {first} dev lo && ip address add {second} dev lo \
             && echo ready >&2 && exec sleep 600"
        );
        let mut holder = dir.start(&format!("unshare --map-root-user --net sh -c '{script}'"));
        holder.wait_for("ready");
        Self(holder)
    }

    /// The words that make a command run in this network.
    fn prefix(&self) -> String {
        format!("nsenter --target {} --user --net --preserve-credentials", self.0.child.id())
    }
}

/// Writes a self-signed `cert.pem` for this host, with `key.pem`. Gives the server's flags.
fn write_certificate(dir: &TestDir, host: &str, is_ca: IsCa) -> String {
    let key = KeyPair::generate().unwrap();
    let mut params = CertificateParams::new([host.to_owned()]).unwrap();
    params.is_ca = is_ca;
    dir.write("cert.pem", params.self_signed(&key).unwrap().pem());
    dir.write("key.pem", key.serialize_pem());
    format!(
        "--tls --tlscert {} --tlskey {}",
        dir.quoted_path("cert.pem"),
        dir.quoted_path("key.pem")
    )
}

#[test]
#[ignore = "needs NATS"]
fn a_password_is_used_and_never_shown() {
    let dir = TestDir::new();
    let nats = NatsServer::start("--user ada --pass s3cr@t");
    let address = nats.url.replace("nats://", "");
    let refused = dir.run(&format!("worker --nats nats://ada:wr0ng@{address}"));
    refused.assert_failed(1, "it has refused the user and the password");
    assert!(!refused.stderr.contains("wr0ng"), "{refused:?}");

    let _worker = nats.worker_with(&[("BOTYARD_NATS_AUTH", "ada:s3cr@t")]);
    let output = dir.run(&format!("{BRIEF_TOURNAMENT} --nats nats://ada:s3cr%40t@{address}"));
    assert!(!output.succeeded().stderr.contains("s3cr"));
}

#[test]
#[ignore = "needs NATS"]
fn a_token_that_is_refused_or_missing_is_explained() {
    let dir = TestDir::new();
    let nats = NatsServer::start("--auth s3cret");
    dir.assert_fails(&format!("worker --nats {}", nats.url), 1, "it wants a login");
    for flags in [format!("{} --nats-auth wr0ng", nats.url), nats.url.replace("//", "//wr0ng@")] {
        let refused = dir.run(&format!("worker --nats {flags}"));
        refused.assert_failed(1, "it has refused the token");
        assert!(!refused.stderr.contains("wr0ng"), "{refused:?}");
    }
    nats.worker_with(&[("BOTYARD_NATS_AUTH", "s3cret")]);
}

#[test]
#[ignore = "needs NATS"]
fn tls_is_checked() {
    let dir = TestDir::new();
    let nats = NatsServer::start(&write_certificate(&dir, "127.0.0.1", IsCa::NoCa));
    dir.assert_fails(&format!("worker --nats {}", nats.url), 1, "name the signer's with --nats-ca");
    let by_name = nats.url.replace("127.0.0.1", "localhost");
    let worker = format!("worker --nats {by_name} --nats-ca cert.pem");
    dir.assert_fails(&worker, 1, "\"127.0.0.1\"; use a name that the certificate has");

    let _worker = nats.worker_with(&[("NATS_CA", dir.path("cert.pem").to_str().unwrap())]);
    dir.json(&format!("{BRIEF_TOURNAMENT} --nats {} --nats-ca cert.pem", nats.url));
}

#[test]
#[ignore = "needs NATS"]
fn an_authoritys_certificate_as_the_servers_own_is_explained() {
    let dir = TestDir::new();
    let authority = IsCa::Ca(BasicConstraints::Unconstrained);
    let nats = NatsServer::start(&write_certificate(&dir, "127.0.0.1", authority));
    let worker = format!("worker --nats {} --nats-ca cert.pem", nats.url);
    dir.assert_fails(&worker, 1, "basicConstraints=critical,CA:FALSE");
}

/// Stands in for `handshake_first`, which NATS 2.9 lacks: TLS comes before the server's greeting.
fn start_tls_front(dir: &TestDir, nats: &NatsServer) -> SocketAddr {
    let certificate = CertificateDer::from_pem_file(dir.path("cert.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(dir.path("key.pem")).unwrap();
    let config = ServerConfig::builder_with_provider(botyard_link::http::cryptography());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = config.with_single_cert(vec![certificate], key);
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let server: SocketAddr = nats.url.replace("nats://", "").parse().unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let acceptor = acceptor.clone();
            let relay = async move {
                client.set_nonblocking(true)?;
                let mut client = acceptor.accept(TcpStream::from_std(client)?).await?;
                copy_bidirectional(&mut client, &mut TcpStream::connect(server).await?).await
            };
            thread::spawn(move || botyard_link::block_on(relay));
        }
    });
    address
}

#[test]
#[ignore = "needs NATS"]
fn a_server_that_wants_the_handshake_first_gets_it() {
    let dir = TestDir::new();
    write_certificate(&dir, "127.0.0.1", IsCa::NoCa);
    let nats = NatsServer::start("");
    let url = format!("tls://{}", start_tls_front(&dir, &nats));
    dir.assert_fails(&format!("worker --nats {url}"), 1, "name the signer's with --nats-ca");

    let flags = format!("--nats {url} --nats-ca cert.pem");
    let _worker = dir.start(&format!("botyard worker --jobs 1 {flags}"));
    assert_eq!(dir.json(&format!("{BRIEF_TOURNAMENT} {flags}"))["matches"], 2);
}

#[test]
#[ignore = "needs NATS and iproute2"]
fn nothing_crosses_a_network_in_the_clear_unless_the_user_says_so() {
    let dir = TestDir::new();
    let network = PrivateNetwork::new(&dir);
    let inside = network.prefix();
    let host = REMOTE_HOSTS[0];
    let start_server = |flags: &str| {
        let mut server = dir.start(&format!("{inside} nats-server -js -a {host} {flags}"));
        server.wait_for("Server is ready");
        server
    };
    let mut server = start_server("-sd plain --auth s3cret --trace");
    let flags = format!("--nats nats://s3cret@{host}:4222");
    for command in ["worker", BRIEF_TOURNAMENT, "compare ants idle idle", "serve --data data"] {
        let refused = dir.start(&format!("{inside} botyard {command} {flags}")).finish();
        refused.assert_failed(1, "add --nats-plaintext if you trust the network");
        assert!(!refused.stderr.contains("s3cret"), "{refused:?}");
    }
    server.child.kill().unwrap();
    let trace = server.finish().stderr;
    assert!(!trace.contains("CONNECT"), "{trace}");

    let certificate = write_certificate(&dir, host, IsCa::NoCa);
    for (server_flags, flag) in [("", "--nats-plaintext"), (&certificate, "--nats-ca cert.pem")] {
        let _server = start_server(&format!("-sd store --auth s3cret {server_flags}"));
        let _worker = dir.start(&format!("{inside} botyard worker --jobs 1 {flags} {flag}"));
        let tournament = format!("{inside} botyard {BRIEF_TOURNAMENT} --json {flags} {flag}");
        assert_eq!(dir.start(&tournament).finish().json()["matches"], 2);
    }
}

#[test]
#[ignore = "needs NATS and iproute2"]
fn servers_that_a_cluster_announces_on_other_machines_are_not_used_in_the_clear() {
    let dir = TestDir::new();
    let network = PrivateNetwork::new(&dir);
    let inside = network.prefix();
    let hosts = ["127.0.0.1", REMOTE_HOSTS[0], REMOTE_HOSTS[1]].map(str::to_owned);
    let cluster = NatsCluster::start_on(&inside, &hosts, "--trace");
    let start_worker = |variable: &str| {
        let url = &cluster.nodes[0].url;
        let mut worker = dir.start(&format!("{inside} env {variable} botyard worker --nats {url}"));
        worker.wait_for("is ready");
        worker
    };
    let mut careful = start_worker("BOTYARD_NATS_AUTH=careful:x");
    let _trusting = start_worker("BOTYARD_NATS_AUTH=trusting:x BOTYARD_NATS_PLAINTEXT=1");
    cluster.nodes[0].kill();
    careful.wait_for("NATS cannot be reached");

    // The one that trusts the network moves on, and plays.
    let flags = format!("--json --nats {} --nats-plaintext", cluster.nodes[1].url);
    let played = dir.start(&format!("{inside} botyard {BRIEF_TOURNAMENT} {flags}")).finish();
    assert_eq!(played.json()["matches"], 2);
    let [_, second, third] = cluster.nodes;
    let traces = second.kill_for_log() + &third.kill_for_log();
    assert_contains(&traces, "trusting");
    assert!(!traces.contains("careful"));
}
