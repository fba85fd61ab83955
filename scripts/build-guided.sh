#!/usr/bin/env bash
# Makes target/guided/kouprey, which the compiler lays out by a profile of `kouprey bench`.
# It is for this machine: the search's copies for other processors do not run, so they count as cold.
# Needs the llvm-profdata of rustc's own LLVM: `rustup component add llvm-tools`, or set PROFDATA.
set -euo pipefail
cd "$(dirname "$0")/.."
profdata=${PROFDATA:-$(rustc --print target-libdir)/../bin/llvm-profdata}
if ! command -v "$profdata" >/dev/null; then
  echo "$profdata is missing; run 'rustup component add llvm-tools', or set PROFDATA" >&2
  exit 2
fi
host=$(rustc --print host-tuple) folder=target/guided
binary=$folder/$host/release/kouprey

# The flag goes in the encoded variable, where a path may have spaces. Naming the host as the
# target keeps it off build scripts, which would add profiles of their own.
build() {
  CARGO_ENCODED_RUSTFLAGS=$1 cargo build --release --locked --target "$host" --target-dir "$folder"
}

rm -rf "$folder"
build "-Cprofile-generate=$PWD/$folder/counts"
"$binary" bench
"$profdata" merge --output "$folder/bench.profdata" "$folder/counts"
build "-Cprofile-use=$PWD/$folder/bench.profdata"
"$binary" bench
cp "$binary" "$folder/"
echo "$folder/kouprey"
