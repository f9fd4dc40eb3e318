//! Sits between a guarded Lua state and its allocator, to limit its memory and to number its
//! objects. Their addresses change from run to run, and their numbers do not.
#![allow(unsafe_code, reason = "Lua's allocator is a C function")]

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};

use mlua::{Lua, Value, ffi};
use rustc_hash::FxHashMap;

use super::budget;

thread_local! {
    static ALLOCATOR: Cell<Option<ffi::lua_Alloc>> = const { Cell::new(None) };
    static USED_BYTES: Cell<isize> = const { Cell::new(0) };
    static OBJECTS_MADE: Cell<u64> = const { Cell::new(0) };
    /// The number of the object at each address. It is replaced when the address is used again.
    static SERIALS: RefCell<FxHashMap<usize, u64>> = RefCell::default();
}

/// Makes all of the state's allocations go through [`allocate`].
pub fn watch(lua: &Lua) {
    let mut data = std::ptr::null_mut();
    // SAFETY: the state is alive, and `allocate` passes every call on with the same data.
    unsafe {
        ALLOCATOR.set(Some(ffi::lua_getallocf(lua.state(), &mut data)));
        ffi::lua_setallocf(lua.state(), allocate, data);
    }
}

/// The number of an object. It is 0 for any other value, and for an object made before [`watch`].
pub fn serial(value: &Value) -> u64 {
    let header = if value.is_thread() { ffi::LUA_EXTRASPACE } else { 0 };
    let address = value.to_pointer().addr().wrapping_sub(header);
    SERIALS.with_borrow(|serials| serials.get(&address).copied().unwrap_or(0))
}

unsafe extern "C" fn allocate(
    data: *mut c_void,
    block: *mut c_void,
    old: usize,
    new: usize,
) -> *mut c_void {
    // For a new block, Lua passes the type of its object in place of the old size.
    let is_new = block.is_null();
    let old_size = if is_new { 0 } else { old };
    let kind = if is_new { old as c_int } else { ffi::LUA_TNIL };
    USED_BYTES.set(USED_BYTES.get().saturating_add_unsigned(new) - old_size as isize);
    if USED_BYTES.get() > budget::MAX_MEMORY_BYTES as isize {
        let mebibytes = budget::MAX_MEMORY_BYTES >> 20;
        budget::overrun(format_args!("it used more than {mebibytes} MiB of memory"));
    }
    let allocator = ALLOCATOR.get().expect("`watch` set it on this thread");
    // SAFETY: these are the arguments that Lua meant for that allocator.
    let made = unsafe { allocator(data, block, old, new) };
    if matches!(kind, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD) {
        OBJECTS_MADE.set(OBJECTS_MADE.get() + 1);
        SERIALS.with_borrow_mut(|serials| serials.insert(made.addr(), OBJECTS_MADE.get()));
    }
    made
}
