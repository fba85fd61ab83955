//! The trainer's kernels, as entry points for an NVIDIA GPU. Each thread makes one call.
#![no_std]
#![feature(abi_ptx, asm_experimental_arch, stdarch_nvptx)]
#![allow(dead_code, non_snake_case, unused_imports)]

#[path = "../../src/train/kernels/mod.rs"]
mod kernels;
#[path = "../../src/nnue"]
mod nnue {
    pub mod mixer;
    pub mod shape;
}

use core::arch::nvptx::{_block_dim_x, _block_idx_x, _thread_idx_x, trap};

use kernels::Kernel;
use kernels::layout::{Job, STAMP};

core::arch::global_asm!("// stamp {}", const STAMP);

macro_rules! entry_points {
    ($($name:ident $function:path, $adds:literal;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "ptx-kernel" fn $name(job: Job) {
            let (columns, rows) = Kernel::$name.grid(&job, kernels::tiles::LANES);
            // SAFETY: the program that starts the kernel vouches for the job.
            unsafe {
                let thread = (_block_idx_x() * _block_dim_x() + _thread_idx_x()) as usize;
                if thread < columns * rows {
                    Kernel::$name.call(&job, thread % columns, thread / columns);
                }
            }
        }
    )*};
}
with_kernels!(entry_points);

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: it ends the kernel, and the driver reports an error.
    unsafe { trap() }
}
