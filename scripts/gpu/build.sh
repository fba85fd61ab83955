#!/usr/bin/env bash
# Makes target/kernels.ptx, for `kouprey train --gpu`: the trainer's kernels, built for an NVIDIA GPU
# of compute capability 9.0 or later. Needs `rustup component add rust-src`.
set -euo pipefail
cd "$(dirname "$0")"
target=$PWD/../../target

# Rust's support for this target is unstable, and the variable lets a stable compiler use it.
export RUSTC_BOOTSTRAP=1
export RUSTFLAGS="-Ctarget-cpu=sm_90 -Ctarget-feature=+ptx81 -Zunstable-options -Cpanic=immediate-abort"
# A thread keeps an array in registers only if the loops over it are unrolled.
cargo rustc --release --target nvptx64-nvidia-cuda -Zbuild-std=core --target-dir "$target/gpu" \
  -- -Cllvm-args=-unroll-threshold=2000 --emit "asm=$target/kernels.ptx"
