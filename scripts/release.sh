#!/usr/bin/env bash
# Makes target/kouprey-VERSION-HOST.tar.gz: the binary, licence, docs, man pages and completions.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release --locked --target-dir target
binary=target/release/kouprey
[[ -f $binary.exe ]] && binary=$binary.exe
name=$("$binary" --version | tr ' ' -)-$(rustc --print host-tuple)
rm -rf "target/$name"
"$binary" manual "target/$name/share"
cp -r "$binary" LICENSE README.md CHANGELOG.md docs "target/$name/"
tar -C target -czf "target/$name.tar.gz" "$name"
echo "target/$name.tar.gz"
