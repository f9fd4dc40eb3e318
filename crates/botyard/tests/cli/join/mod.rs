//! `botyard join`: a bot on the student's machine plays at a host.

mod arena;
mod firewall;
mod guards;
mod outages;
mod proxy;
mod rows;
mod setup;
mod tables;
