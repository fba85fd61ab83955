//! Big zeroed allocations, on large pages where the system has them.
#![allow(unsafe_code)]

use std::io;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;
use memmap2::MmapMut;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

const LARGE_PAGE: usize = 2 << 20;
/// Asking the system what is free takes time, so small requests are simply tried.
const MODEST: usize = 128 << 20;

/// Like a `Box`, but allocation can fail without ending the program. Tables that are read at
/// random miss the address cache far less on large pages. `T` is never dropped.
pub struct Pages<T: ?Sized> {
    value: NonNull<T>,
    _mapping: MmapMut,
}

// SAFETY: `Pages` owns its value alone, as a `Box` does.
unsafe impl<T: ?Sized + Send> Send for Pages<T> {}
// SAFETY: as above.
unsafe impl<T: ?Sized + Sync> Sync for Pages<T> {}

impl<T: Zeroable> Pages<[T]> {
    pub fn slice(len: usize) -> io::Result<Self> {
        let bytes = size_of::<T>().saturating_mul(len);
        require_free(bytes)?;
        let mut mapping = MmapMut::map_anon(bytes.saturating_add(2 * LARGE_PAGE))?;
        // Only a wish: small pages work too.
        #[cfg(target_os = "linux")]
        let _ = mapping.advise(memmap2::Advice::HugePage);
        let padding = mapping.as_ptr().align_offset(LARGE_PAGE);
        let start = NonNull::from(&mut mapping[padding..]).cast();
        Ok(Self { value: NonNull::slice_from_raw_parts(start, len), _mapping: mapping })
    }
}

impl<T: Zeroable> Pages<T> {
    pub fn one() -> io::Result<Self> {
        let Pages { value, _mapping } = Pages::<[T]>::slice(1)?;
        Ok(Self { value: value.cast(), _mapping })
    }
}

/// Systems promise more memory than they have, and kill the program that then uses it.
pub fn require_free(bytes: usize) -> io::Result<()> {
    let Some(Ok(mut system)) = (bytes > MODEST).then(System::new) else { return Ok(()) };
    system.refresh_memory();
    let container = room_in_cgroup(&mut system).unwrap_or(u64::MAX);
    match system.available_memory().min(container) {
        free if free >= bytes as u64 => Ok(()),
        free => Err(io::Error::new(
            io::ErrorKind::OutOfMemory,
            format!("only {} MB of memory is free", free >> 20),
        )),
    }
}

/// What this process's own control group has left, if the system has such groups.
fn room_in_cgroup(system: &mut System) -> Option<u64> {
    let own = sysinfo::get_current_pid().ok()?;
    let only_own = ProcessesToUpdate::Some(&[own]);
    system.refresh_processes_specifics(only_own, false, ProcessRefreshKind::nothing());
    let limits = system.process(own)?.cgroup_limits()?;
    Some(limits.total_memory.saturating_sub(limits.rss))
}

impl<T: ?Sized> Deref for Pages<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the pointer is aligned and within the mapping, which lives as long as `self`
        // and began as zeros, a valid `T`.
        unsafe { self.value.as_ref() }
    }
}

impl<T: ?Sized> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as for `deref`, and `&mut self` makes the borrow unique.
        unsafe { self.value.as_mut() }
    }
}
