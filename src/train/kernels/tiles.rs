//! The little that differs between a processor and a GPU.
//!
//! Kernels work on *tiles*: runs of neighbouring numbers, as long as suits the machine. A tile is
//! always a multiple of its length from the start of its row.

#[cfg(target_arch = "nvptx64")]
pub use gpu::*;
#[cfg(not(target_arch = "nvptx64"))]
pub use processor::*;

/// As many floats as one of a GPU's threads can load at once.
pub const GPU_LANES: usize = 4;

pub type Tile<T> = [T; LANES];

/// The `nth` tile of a row.
#[inline(always)]
pub fn tile<T: Copy, const N: usize, const L: usize>(row: &[T; N], nth: usize) -> [T; L] {
    // SAFETY: the pointer is from a reference.
    unsafe { get(row, nth) }
}

/// The same for a row of which other calls are writing other tiles, so that it cannot be borrowed.
///
/// # Safety
/// The pointer must be valid, and no other call may be writing this tile.
#[inline(always)]
pub unsafe fn get<T: Copy, const N: usize, const L: usize>(
    row: *const [T; N],
    nth: usize,
) -> [T; L] {
    // SAFETY: the caller's promise.
    unsafe { *place(row.cast_mut(), nth) }
}

/// # Safety
/// The pointer must be valid, and no other call may be using this tile.
#[inline(always)]
pub unsafe fn put<T, const N: usize, const L: usize>(row: *mut [T; N], nth: usize, tile: [T; L]) {
    // SAFETY: the caller's promise.
    unsafe { place(row, nth).write(tile) }
}

#[inline(always)]
fn place<T, const N: usize, const L: usize>(row: *mut [T; N], nth: usize) -> *mut [T; L] {
    assert!(nth < N / L);
    aligned(row.cast::<[T; L]>().wrapping_add(nth))
}

/// A tile made lane by lane. The library's `from_fn` is not always inlined.
#[inline(always)]
pub fn each<T: Copy + Default, const L: usize>(lane: impl Fn(usize) -> T) -> [T; L] {
    let mut tile = [T::default(); L];
    for (at, slot) in tile.iter_mut().enumerate() {
        *slot = lane(at);
    }
    tile
}

#[cfg(not(target_arch = "nvptx64"))]
mod processor {
    /// As many floats as the widest vector registers hold, with some to spare.
    pub const LANES: usize = 192;

    #[inline(always)]
    pub(super) fn aligned<T>(tile: *mut T) -> *mut T {
        tile
    }

    /// Adds to a tile.
    ///
    /// # Safety
    /// The pointer must be valid, and the tile must belong to this call's column.
    #[inline(always)]
    pub unsafe fn add<const N: usize, const L: usize>(
        row: *mut [f32; N],
        nth: usize,
        terms: [f32; L],
    ) {
        // SAFETY: a processor makes the calls of one column in turn.
        let sums: &mut [f32; L] = unsafe { &mut *super::place(row, nth) };
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }

    #[inline(always)]
    pub fn sqrt(value: f32) -> f32 {
        value.sqrt()
    }

    #[inline(always)]
    pub fn exp(value: f32) -> f32 {
        value.exp()
    }
}

#[cfg(target_arch = "nvptx64")]
mod gpu {
    use core::arch::asm;

    pub const LANES: usize = super::GPU_LANES;

    /// Lets the compiler load a tile in one instruction.
    #[inline(always)]
    pub(super) fn aligned<T>(tile: *mut T) -> *mut T {
        // SAFETY: every row starts at a multiple of 16 bytes.
        unsafe { core::hint::assert_unchecked(tile.addr() & (size_of::<T>().min(16) - 1) == 0) };
        tile
    }

    /// Adds to a tile, atomically.
    ///
    /// # Safety
    /// The pointer must be valid.
    #[inline(always)]
    pub unsafe fn add<const N: usize, const L: usize>(
        row: *mut [f32; N],
        nth: usize,
        terms: [f32; L],
    ) {
        let sums: *mut [f32; L] = super::place(row, nth);
        for (at, &[a, b, c, d]) in terms.as_chunks().0.iter().enumerate() {
            // SAFETY: the four floats are within the tile.
            unsafe {
                asm!(
                    "red.global.add.v4.f32 [{}], {{{}, {}, {}, {}}};",
                    in(reg64) sums.cast::<[f32; 4]>().add(at),
                    in(reg32) a, in(reg32) b, in(reg32) c, in(reg32) d,
                    options(nostack),
                );
            }
        }
    }

    #[inline(always)]
    pub fn sqrt(mut value: f32) -> f32 {
        // SAFETY: it touches only its register.
        unsafe {
            asm!("sqrt.approx.f32 {0}, {0};", inout(reg32) value, options(pure, nomem, nostack))
        };
        value
    }

    #[inline(always)]
    pub fn exp(value: f32) -> f32 {
        let mut power = value * core::f32::consts::LOG2_E;
        // SAFETY: it touches only its register.
        unsafe {
            asm!("ex2.approx.f32 {0}, {0};", inout(reg32) power, options(pure, nomem, nostack))
        };
        power
    }
}
