//! A stand-in for a student's Wi-Fi, which a test can break.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::harness::eventually;

/// Passes connections on to a host on loopback.
pub struct Proxy {
    pub address: String,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    /// Where the host listens now.
    host: Mutex<String>,
    /// Each connection's socket towards the student, and the one towards the host.
    connections: Mutex<Vec<[TcpStream; 2]>>,
    is_down: AtomicBool,
    is_stalled: AtomicBool,
}

impl Proxy {
    pub fn to(host: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let state = Arc::new(State { host: Mutex::new(host.to_owned()), ..State::default() });
        let shared = state.clone();
        thread::spawn(move || {
            for student in listener.incoming() {
                shared.connect(student.unwrap());
            }
        });
        Self { address, state }
    }

    /// Ends every connection, and takes no new one until [`Self::lead_to`].
    pub fn cut(&self) {
        self.state.is_down.store(true, Ordering::SeqCst);
        for socket in self.state.connections.lock().unwrap().drain(..).flatten() {
            // It may have closed already.
            let _ = socket.shutdown(Shutdown::Both);
        }
    }

    pub fn lead_to(&self, host: &str) {
        *self.state.host.lock().unwrap() = host.to_owned();
        self.state.is_down.store(false, Ordering::SeqCst);
    }

    /// While it is stalled, the connections stay open and nothing passes.
    pub fn set_stalled(&self, is_stalled: bool) {
        self.state.is_stalled.store(is_stalled, Ordering::SeqCst);
    }
}

impl State {
    fn connect(self: &Arc<Self>, student: TcpStream) {
        if self.is_down.load(Ordering::SeqCst) {
            return;
        }
        let Ok(host) = TcpStream::connect(&*self.host.lock().unwrap()) else { return };
        for (from, to) in [(&student, &host), (&host, &student)] {
            let state = self.clone();
            let from = from.try_clone().unwrap();
            let to = to.try_clone().unwrap();
            thread::spawn(move || state.pass_on(from, to));
        }
        self.connections.lock().unwrap().push([student, host]);
    }

    fn pass_on(&self, mut from: TcpStream, mut to: TcpStream) {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            eventually("the stall ends", || !self.is_stalled.load(Ordering::SeqCst));
            if to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        // It may have closed already.
        let _ = to.shutdown(Shutdown::Write);
    }
}
