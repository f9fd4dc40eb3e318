//! What a guarded Lua state may use. Going over ends its whole program, which no `pcall` catches.
//!
//! The budgets of instructions and processor time are token buckets. Virtual time and other
//! processes' messages refill them, so neither a long match nor a rival's flood ruins a frugal bot.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use botyard_link::system::process_cpu_time;
use mlua::{HookTriggers, Lua, VmState};

use super::input::VmInput;
use super::source::running_line;

/// The most memory that a state may use, with the garbage that has not been collected yet.
pub const MAX_MEMORY_BYTES: usize = 128 << 20;
pub const MAX_OUTBOX_MESSAGES: usize = 10_000;
pub const MAX_OUTBOX_BYTES: usize = 1 << 20;

static INSTRUCTIONS: Budget =
    Budget::new(100_000_000, Refill { per_millisecond: 10_000, per_message: 10_000 });
/// Processor time, which also covers what counts no instructions: pattern matches and `__gc`.
static MICROSECONDS: Budget =
    Budget::new(3_000_000, Refill { per_millisecond: 100, per_message: 200 });
static ON_OVERRUN: OnceLock<fn(String) -> !> = OnceLock::new();

/// A token bucket, which starts full.
struct Budget {
    left: AtomicI64,
    capacity: i64,
    refill: Refill,
}

/// How fast a [`Budget`] fills up again.
struct Refill {
    per_millisecond: i64,
    per_message: i64,
}

impl Budget {
    const fn new(capacity: i64, refill: Refill) -> Self {
        Self { left: AtomicI64::new(capacity), capacity, refill }
    }

    fn refill(&self, milliseconds: u32, messages: i64) {
        let for_time = i64::from(milliseconds) * self.refill.per_millisecond;
        let for_messages = messages * self.refill.per_message;
        self.left.fetch_add(for_time + for_messages, Relaxed);
        self.left.fetch_min(self.capacity, Relaxed);
    }

    /// Takes an amount out, and says whether there was that much.
    fn spend(&self, amount: i64) -> bool {
        self.left.fetch_sub(amount, Relaxed) >= amount
    }
}

/// Starts to enforce the budgets. `on_overrun` is called with the cause, on any thread.
pub fn enforce(on_overrun: fn(String) -> !) {
    ON_OVERRUN.get_or_init(|| on_overrun);
    std::thread::spawn(watch_processor_time);
}

fn watch_processor_time() {
    let mut charged = 0;
    loop {
        std::thread::sleep(Duration::from_millis(100));
        let used = process_cpu_time().as_micros() as i64;
        if !MICROSECONDS.spend(used - charged) {
            let seconds = MICROSECONDS.capacity / 1_000_000;
            overrun(format_args!("it used up its {seconds} seconds of processor time"));
        }
        charged = used;
    }
}

/// Ends the program, because the state has gone over a budget.
pub fn overrun(cause: fmt::Arguments) -> ! {
    let on_overrun = ON_OVERRUN.get().expect("only a guarded state goes over a budget");
    on_overrun(cause.to_string())
}

/// Refills the budgets for an input that comes so many milliseconds after the one before it.
pub fn refill(input: &VmInput, milliseconds: u64) {
    let milliseconds = match input {
        // The owner's code always starts with full budgets.
        VmInput::Eval { .. } => u32::MAX,
        VmInput::Message(_) => milliseconds.try_into().unwrap_or(u32::MAX),
    };
    let is_from_another = matches!(input, VmInput::Message(message) if message.from != message.to);
    INSTRUCTIONS.refill(milliseconds, is_from_another.into());
    MICROSECONDS.refill(milliseconds, is_from_another.into());
}

pub(super) fn count_instructions(lua: &Lua) -> mlua::Result<()> {
    const STEP: u32 = 10_000;
    lua.set_global_hook(HookTriggers::new().every_nth_instruction(STEP), |lua, _| {
        if !INSTRUCTIONS.spend(STEP.into()) {
            let millions = INSTRUCTIONS.capacity / 1_000_000;
            let place = running_line(lua).map(|line| format!(" at {line}")).unwrap_or_default();
            overrun(format_args!("it used up its {millions} million instructions{place}"));
        }
        Ok(VmState::Continue)
    })
}
