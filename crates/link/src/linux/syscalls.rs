//! The system calls that lead around the namespaces or the limits.

use std::collections::BTreeMap;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

const REFUSED: [i64; 11] = [
    // In a user namespace of its own, a bot could mount scratch folders of any size.
    libc::SYS_unshare,
    libc::SYS_clone3,
    // These hold memory that belongs to no process.
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_semget,
    // No namespace hides the user's keys.
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    // It makes calls that no filter sees.
    libc::SYS_io_uring_setup,
];
/// These would let a bot leave its core, or starve itself until its match is void.
const IGNORED: [i64; 4] = [
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setattr,
    libc::SYS_setpriority,
];
/// With this bit, x86-64 takes each call under a second number.
const X32: i64 = 0x4000_0000;

/// Each call with the rules for its arguments. Without rules, any arguments match.
type Calls = BTreeMap<i64, Vec<SeccompRule>>;

/// Makes the refused calls seem not to exist, on which libraries fall back to the older calls.
/// The ignored calls succeed, and do nothing.
pub fn restrict() -> Result<(), seccompiler::Error> {
    let mut refused = BTreeMap::from_iter(REFUSED.map(|call| (call, Vec::new())));
    let has_new_user_flag = SeccompCmpOp::MaskedEq(libc::CLONE_NEWUSER as u64);
    refused.insert(libc::SYS_clone, if_first_argument(has_new_user_flag, libc::CLONE_NEWUSER)?);
    // A virtual machine's socket to its host lies outside every network namespace.
    refused.insert(libc::SYS_socket, if_first_argument(SeccompCmpOp::Eq, libc::AF_VSOCK)?);
    answer_with(libc::ENOSYS, refused)?;
    answer_with(0, BTreeMap::from_iter(IGNORED.map(|call| (call, Vec::new()))))
}

/// Makes the calls give this error number, without being carried out.
fn answer_with(error_number: i32, mut calls: Calls) -> Result<(), seccompiler::Error> {
    for (call, rules) in calls.clone() {
        calls.insert(call | X32, rules);
    }
    let answer = SeccompAction::Errno(error_number as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, answer, architecture)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}

/// Gives the rules that refuse a call only if its first argument passes this comparison.
fn if_first_argument(
    comparison: SeccompCmpOp,
    value: i32,
) -> Result<Vec<SeccompRule>, seccompiler::Error> {
    let condition = SeccompCondition::new(0, SeccompCmpArgLen::Dword, comparison, value as u64)?;
    Ok(vec![SeccompRule::new(vec![condition])?])
}
