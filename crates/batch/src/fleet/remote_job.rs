//! What a coordinator keeps of each job until its result has come.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use crate::MatchJob;

/// The jobs for which no worker has reported a result yet, by their ids.
pub type RemoteJobs = BTreeMap<u64, RemoteJob>;

/// A job that is with the fleet.
pub struct RemoteJob {
    pub job: Arc<MatchJob>,
    /// The key of the job's order, once that has been written.
    pub key: Option<String>,
    /// The workers on which the job has failed.
    pub failed_on: HashSet<String>,
}
