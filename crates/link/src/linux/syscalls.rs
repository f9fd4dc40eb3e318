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
/// With this bit, x86-64 takes each call under a second number.
const X32: i64 = 0x4000_0000;

/// They seem not to exist, on which libraries fall back to the older calls.
pub fn restrict() -> Result<(), seccompiler::Error> {
    let first_argument = |test, value: i32| {
        let condition = SeccompCondition::new(0, SeccompCmpArgLen::Dword, test, value as u64)?;
        SeccompRule::new(vec![condition]).map(|rule| vec![rule])
    };
    let mut rules = BTreeMap::from_iter(REFUSED.map(|call| (call, Vec::new())));
    let new_user = SeccompCmpOp::MaskedEq(libc::CLONE_NEWUSER as u64);
    rules.insert(libc::SYS_clone, first_argument(new_user, libc::CLONE_NEWUSER)?);
    // A virtual machine's line to its host lies outside every network namespace.
    rules.insert(libc::SYS_socket, first_argument(SeccompCmpOp::Eq, libc::AF_VSOCK)?);
    rules.extend(rules.clone().into_iter().map(|(call, rules)| (call | X32, rules)));
    let (missing, machine) =
        (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH.try_into()?);
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, missing, machine)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}
