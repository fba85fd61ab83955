#!/usr/bin/env bash
# Makes target/kouprey-VERSION-TARGET.tar.gz, or a .zip for Windows: the binary, licence, manual,
# man pages, completions and logo. Prints the archive's path.
#
#   scripts/release.sh [TARGET]
#
# Building for Windows from elsewhere needs mingw-w64 and zip. The man pages then come from a
# second build for this machine, or from the binary that KOUPREY names.
set -euo pipefail
cd "$(dirname "$0")/.."
host=$(rustc --print host-tuple)
target=${1:-$host}
cargo build --release --locked --target "$target" --target-dir target
binary=target/$target/release/kouprey
[[ $target == *windows* ]] && binary+=.exe

if [[ $target == "$host" ]]; then
  KOUPREY=$binary
elif [[ -z ${KOUPREY:-} ]]; then
  cargo build --locked --target-dir target
  KOUPREY=target/debug/kouprey
fi
name=$("$KOUPREY" --version | tr ' ' -)-$target
rm -rf "target/$name" "target/$name.zip"
"$KOUPREY" manual "target/$name/share"
cp -r "$binary" LICENSE README.md CHANGELOG.md docs "target/$name/"
# GUIs look for a picture of 100 by 50 beside the engine, under its name.
cp docs/logo.png "target/$name/kouprey.png"
cp docs/logo.bmp "target/$name/kouprey.bmp"

if [[ $target == *windows* ]]; then
  archive=target/$name.zip
  (cd target && zip -qr "$name.zip" "$name")
else
  archive=target/$name.tar.gz
  tar -C target -czf "$archive" "$name"
fi
echo "$archive"
