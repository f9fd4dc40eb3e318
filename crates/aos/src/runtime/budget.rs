//! What a guarded Lua state may use. Going over ends its whole program, which no `pcall` catches.
//!
//! Instructions and processor time are savings with a ceiling: virtual time and others' messages
//! pay in, so neither a long match nor a flood from a rival can ruin a frugal bot.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use mlua::{HookTriggers, Lua, VmState};
use rustix::time::{ClockId, clock_gettime};

use super::VmInput;

/// With the garbage that has not been collected yet.
pub const MEMORY: usize = 128 << 20;
pub const OUTBOX_MESSAGES: usize = 10_000;
pub const OUTBOX_BYTES: usize = 1 << 20;

static INSTRUCTIONS: Savings = Savings::new(100_000_000, 10_000, 10_000);
/// Catches what counts no instructions: pattern matches and `__gc`.
static MICROSECONDS: Savings = Savings::new(3_000_000, 100, 200);
static ON_OVERRUN: OnceLock<fn(String) -> !> = OnceLock::new();

struct Savings {
    left: AtomicI64,
    most: i64,
    a_millisecond: i64,
    a_message: i64,
}

impl Savings {
    const fn new(most: i64, a_millisecond: i64, a_message: i64) -> Self {
        Self { left: AtomicI64::new(most), most, a_millisecond, a_message }
    }

    fn earn(&self, milliseconds: u32, messages: i64) {
        let earned = i64::from(milliseconds) * self.a_millisecond + messages * self.a_message;
        self.left.fetch_add(earned, Relaxed);
        self.left.fetch_min(self.most, Relaxed);
    }

    fn can_spend(&self, amount: i64) -> bool {
        self.left.fetch_sub(amount, Relaxed) >= amount
    }
}

/// `on_overrun` gets the cause, on any thread.
pub fn enforce(on_overrun: fn(String) -> !) {
    ON_OVERRUN.get_or_init(|| on_overrun);
    std::thread::spawn(|| {
        let mut charged = 0;
        loop {
            std::thread::sleep(Duration::from_millis(100));
            let used = clock_gettime(ClockId::ProcessCPUTime);
            let used = used.tv_sec * 1_000_000 + used.tv_nsec / 1000;
            if !MICROSECONDS.can_spend(used - std::mem::replace(&mut charged, used)) {
                let seconds = MICROSECONDS.most / 1_000_000;
                overrun(format_args!("it used up its {seconds} seconds of processor time"));
            }
        }
    });
}

pub fn overrun(cause: fmt::Arguments) -> ! {
    ON_OVERRUN.get().expect("only a guarded state goes over a budget")(cause.to_string())
}

/// Pays in for a stimulus that comes so many milliseconds after the one before it.
pub fn earn(stimulus: &VmInput, milliseconds: u64) {
    let (milliseconds, messages) = match stimulus {
        VmInput::Eval { .. } => (u32::MAX, 0),
        VmInput::Message(it) => {
            (milliseconds.try_into().unwrap_or(u32::MAX), i64::from(it.from != it.to))
        }
    };
    [&INSTRUCTIONS, &MICROSECONDS].iter().for_each(|savings| savings.earn(milliseconds, messages));
}

pub(super) fn count_instructions(lua: &Lua) -> mlua::Result<()> {
    const STEP: u32 = 10_000;
    lua.set_global_hook(HookTriggers::new().every_nth_instruction(STEP), |lua, _| {
        if !INSTRUCTIONS.can_spend(STEP.into()) {
            let (millions, place) = (INSTRUCTIONS.most / 1_000_000, super::place(lua));
            let place = place.map(|place| format!(" at {place}")).unwrap_or_default();
            overrun(format_args!("it used up its {millions} million instructions{place}"));
        }
        Ok(VmState::Continue)
    })
}
