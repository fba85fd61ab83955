//! Where the [kernels](super::kernels) run: on rayon's threads, or on an NVIDIA GPU.
#![allow(unsafe_code)]

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use bytemuck::Pod;
use cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, DevicePtr, DeviceRepr, LaunchConfig,
    PushKernelArg,
};
use rayon::prelude::*;

use super::kernels::Kernel;
use super::kernels::layout::{Job, STAMP};
use super::kernels::tiles::{GPU_LANES, LANES};
use crate::cpu::Cpu;
use crate::memory::Pages;

/// A GPU's threads are started in blocks of this many.
const BLOCK: usize = 192;

pub enum Device {
    Processor,
    /// With a function for each kernel.
    Gpu(Arc<CudaStream>, Vec<CudaFunction>),
}

/// Memory that a device's kernels can use. It starts as zeros.
pub enum Memory {
    Processor(Pages<[u8]>),
    Gpu(CudaSlice<u8>),
}

// SAFETY: it is plain data in C's layout.
unsafe impl DeviceRepr for Job {}
// SAFETY: it only lends addresses, and the kernels' rules keep their calls apart.
unsafe impl Sync for Job {}

impl Device {
    /// The first GPU, with the kernels that `scripts/gpu/build.sh` made.
    pub fn gpu(kernels: &Path) -> io::Result<Self> {
        let text = fs::read_to_string(kernels)?;
        if !text.contains(&format!("// stamp {STAMP}\n")) || text.contains('\0') {
            return Err(io::Error::other(
                "it is not this version's kernels; run scripts/gpu/build.sh",
            ));
        }
        // SAFETY: this only loads NVIDIA's driver library, if there is one.
        if !unsafe { cudarc::driver::sys::is_culib_present() } {
            return Err(io::Error::other("it needs NVIDIA's CUDA driver, which is not installed"));
        }
        let load = || {
            let context = CudaContext::new(0)?;
            let module = context.load_module(text.into())?;
            let functions =
                Kernel::ALL.iter().map(|name| module.load_function(&format!("{name:?}")));
            functions.collect::<Result<_, _>>().map(|all| Self::Gpu(context.default_stream(), all))
        };
        load().map_err(io::Error::other)
    }

    pub fn allocate(&self, bytes: usize) -> io::Result<Memory> {
        match self {
            Self::Processor => Pages::slice(bytes).map(Memory::Processor),
            Self::Gpu(stream, _) => {
                stream.alloc_zeros(bytes.max(1)).map(Memory::Gpu).map_err(io::Error::other)
            }
        }
    }

    /// How many positions to send through the kernels at a time: few enough for a processor's
    /// cache, or enough to keep a GPU busy.
    pub fn positions_at_once(&self) -> usize {
        match self {
            Self::Processor => 1 << 10,
            Self::Gpu(..) => 1 << 17,
        }
    }

    /// The bytes to spend on lessons that wait to be learned from.
    pub fn room_for_lessons(&self) -> io::Result<usize> {
        match self {
            Self::Processor => Ok(1 << 30),
            Self::Gpu(stream, _) => {
                let (free, _) = stream.context().mem_get_info().map_err(io::Error::other)?;
                Ok(free / 10 * 9)
            }
        }
    }

    /// Makes every call of a kernel. A GPU may still be at work when this returns, but does
    /// everything in the order asked.
    ///
    /// # Safety
    /// The job must point into this device's memory, as much of it as the job says, and nothing
    /// else may be using that.
    pub unsafe fn launch(&self, kernel: Kernel, job: &Job) -> io::Result<()> {
        let Self::Gpu(stream, functions) = self else {
            // SAFETY: the caller's promise.
            unsafe { loop_over(kernel, job) };
            return Ok(());
        };
        let (columns, rows) = kernel.grid(job, GPU_LANES);
        let grid_dim = ((columns * rows).div_ceil(BLOCK).max(1) as u32, 1, 1);
        let config =
            LaunchConfig { grid_dim, block_dim: (BLOCK as u32, 1, 1), shared_mem_bytes: 0 };
        // SAFETY: the caller's promise, and every function takes one `Job`.
        let result =
            unsafe { stream.launch_builder(&functions[kernel as usize]).arg(job).launch(config) };
        result.map(drop).map_err(io::Error::other)
    }
}

/// A thread takes a whole column if the calls add, and otherwise some whole rows.
unsafe fn loop_over(kernel: Kernel, job: &Job) {
    const ROWS_A_TASK: usize = 8;
    let (columns, rows) = kernel.grid(job, LANES);
    let tasks = if kernel.adds() { columns } else { rows.div_ceil(ROWS_A_TASK) };
    (0..tasks).into_par_iter().for_each(|task| {
        let (columns, rows) = match kernel.adds() {
            true => (task..task + 1, 0..rows),
            false => (0..columns, task * ROWS_A_TASK..rows.min((task + 1) * ROWS_A_TASK)),
        };
        Cpu::best().run(
            #[inline(always)]
            || {
                for row in rows {
                    for column in columns.clone() {
                        // SAFETY: the caller's promise, and no two threads add to one column.
                        unsafe { kernel.call(job, column, row) };
                    }
                }
            },
        );
    });
}

impl Memory {
    /// Its start, as the kernels see it.
    pub fn address<T>(&mut self) -> *mut T {
        match self {
            Self::Processor(bytes) => bytes.as_mut_ptr().cast(),
            Self::Gpu(bytes) => {
                std::ptr::without_provenance_mut(bytes.device_ptr(bytes.stream()).0 as usize)
            }
        }
    }

    /// Writes `values`, starting at the byte `at`.
    pub fn write<T: Pod>(&mut self, at: usize, values: &[T]) -> io::Result<()> {
        let (values, range): (&[u8], _) =
            (bytemuck::cast_slice(values), at..at + size_of_val(values));
        match self {
            Self::Processor(bytes) => bytes[range].copy_from_slice(values),
            Self::Gpu(bytes) => {
                let stream = bytes.stream().clone();
                stream
                    .memcpy_htod(values, &mut bytes.slice_mut(range))
                    .map_err(io::Error::other)?;
            }
        }
        Ok(())
    }

    /// Fills `values`, from the byte `at`, once the kernels have finished.
    pub fn read<T: Pod>(&self, at: usize, values: &mut [T]) -> io::Result<()> {
        let (range, values): (_, &mut [u8]) =
            (at..at + size_of_val(values), bytemuck::cast_slice_mut(values));
        match self {
            Self::Processor(bytes) => values.copy_from_slice(&bytes[range]),
            Self::Gpu(bytes) => {
                let copied = bytes.stream().memcpy_dtoh(&bytes.slice(range), values);
                copied.and_then(|()| bytes.stream().synchronize()).map_err(io::Error::other)?;
            }
        }
        Ok(())
    }
}
