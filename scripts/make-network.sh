#!/usr/bin/env bash
# Repeats the recipe in docs/training.md. Run it again after an interruption, and it goes on.
# Usage: scripts/make-network.sh TEACHER BOOKS WORK
#   TEACHER  a UCI engine, such as Stockfish 17.1
#   BOOKS    a folder with popularpos_lichess_v3.epd, uho.epd, endgames.epd and dfrc.epd
#   WORK     a folder outside the checkout, for the data and networks
set -euo pipefail
usage="usage: make-network.sh TEACHER BOOKS WORK"
teacher=${1:?$usage} books=${2:?$usage} work=${3:?$usage}

kouprey() {
  cargo run --quiet --release --features train --manifest-path "$(dirname "$0")/../Cargo.toml" -- "$@"
}

datagen() {
  kouprey datagen --teacher "$teacher" --book "$books/popularpos_lichess_v3.epd=62" \
    --book "$books/uho.epd=18" --book "$books/endgames.epd=16" --book "$books/dfrc.epd=4" "$@"
}

datagen "$work/first" --player classical --first 0 --shards 181
kouprey train "$work/first" --output "$work/first.nnue" --steps 1000
datagen "$work/second" --player "$work/first.nnue" --first 1000 --shards 160
kouprey train "$work/second" --output "$work/second.nnue" --steps 5000 --rate 0.002 --decay 0.08
datagen "$work/third" --player "$work/second.nnue" --first 2000 --shards 180
kouprey train "$work/second" "$work/third" --start "$work/second.nnue" --output "$work/third.nnue" \
  --steps 16000 --rate 0.0015 --decay 0.08
echo "If $work/third.nnue wins its match, copy it to src/nnue/kouprey.nnue."
