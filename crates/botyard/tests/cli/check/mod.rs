//! `botyard check` names each mistake that real bots make, and no mistake that it has not seen.

mod ants;
mod ao_effect;
mod empire;
mod findings;
mod machine;
mod report;
mod starting;
mod stdio;
