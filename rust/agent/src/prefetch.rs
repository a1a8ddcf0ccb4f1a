//! Asks for memory before it is needed. A crowd's frame otherwise spends half its time waiting.

use slotmap::Key;

use crate::ids::AgentId;

pub(crate) const CACHE_LINE: usize = 64;

/// Starts loading the bytes at an address, which need not be valid. It changes nothing else.
#[inline]
#[allow(unsafe_code, unused_variables)]
pub fn prefetch<T>(address: *const T, bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..bytes).step_by(CACHE_LINE) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86_64 has the instruction, and it never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast::<i8>().wrapping_add(offset)) };
    }
}

/// Where a slot map likely keeps the value of `other`, given that of `known`. Looking it up would
/// wait for the very memory that is to be fetched. A wrong guess costs only the gain.
#[inline]
pub fn guess_slot<T>((known, value): (AgentId, &T), other: AgentId) -> *const T {
    let index = |id: AgentId| id.data().as_ffi() as u32 as isize;
    let slot = size_of::<(T, u32)>() as isize;
    std::ptr::from_ref(value).wrapping_byte_offset((index(other) - index(known)) * slot)
}
