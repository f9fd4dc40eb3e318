//! The sandbox's types, of which no value can be made here.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use tokio::net::{TcpListener, TcpSocket};

use crate::Program;

/// A program that was meant for a sandbox must never run without one.
pub fn refuse_sandbox(program: &Program) -> io::Result<()> {
    match program.sandbox {
        Some(_) => Err(io::Error::other("only Linux has the sandbox")),
        None => Ok(()),
    }
}

pub fn shows(_folder: &Path) -> bool {
    false
}

/// Any program will do, as the lack of a sandbox is the error to report.
pub fn offers(_program: &str) -> bool {
    true
}

/// A sandbox that is set up.
pub struct Opened {
    pub discovery: TcpListener,
    never: Infallible,
}

impl Opened {
    pub fn folder(&self) -> PathBuf {
        match self.never {}
    }
}

/// The way into a sandbox's loopback.
#[derive(Debug)]
pub struct SocketBroker(Infallible);

impl SocketBroker {
    pub async fn opened(&self) -> io::Result<Opened> {
        match self.0 {}
    }

    pub async fn socket(&self, _is_v6: bool) -> io::Result<TcpSocket> {
        match self.0 {}
    }

    pub async fn stock_up(&self) -> io::Result<()> {
        match self.0 {}
    }

    pub fn pause(&self) {
        match self.0 {}
    }

    pub async fn resume(&self) -> io::Result<()> {
        match self.0 {}
    }

    pub async fn addresses(&self) -> io::Result<Vec<SocketAddr>> {
        match self.0 {}
    }
}
