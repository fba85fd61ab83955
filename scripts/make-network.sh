#!/usr/bin/env bash
# Repeats the recipe in docs/training.md. Run it again after an interruption, and it goes on.
# Usage: scripts/make-network.sh TEACHER BOOKS WORK
#   TEACHER  a UCI engine: Stockfish 17.1 for the --gloom below
#   BOOKS    a folder with popularpos_lichess_v3.epd, uho.epd, endgames.epd and dfrc.epd
#   WORK     a folder outside the checkout, for the data and networks
set -euo pipefail
usage="usage: make-network.sh TEACHER BOOKS WORK"
teacher=${1:?$usage} books=${2:?$usage} work=${3:?$usage}

kouprey() {
  cargo run --quiet --release --features train --manifest-path "$(dirname "$0")/../Cargo.toml" -- "$@"
}

datagen() {
  kouprey datagen --teacher "$teacher" --gloom 22 --book "$books/popularpos_lichess_v3.epd=56" \
    --book "$books/uho.epd=12" --book "$books/endgames.epd=28" --book "$books/dfrc.epd=4" "$@"
}

datagen "$work/first" --player classical --first 0 --shards 60
kouprey train "$work/first" --output "$work/first.nnue" --steps 3000
datagen "$work/second" --player "$work/first.nnue" --first 1000 --shards 490
kouprey train "$work/second" --output "$work/second.nnue" --steps 10000 --rate 0.003 --decay 0.04
datagen "$work/third" --player "$work/second.nnue" --first 2000 --shards 124
kouprey train "$work/second" "$work/third" --start "$work/second.nnue" --output "$work/third.nnue" \
  --steps 42000
datagen "$work/fourth" --player "$work/third.nnue" --first 3000 --shards 194
kouprey train "$work/second" "$work/third" "$work/fourth" --start "$work/third.nnue" \
  --output "$work/fourth.nnue" --steps 30000 --decay 0.06
echo "If $work/fourth.nnue wins its match, copy it to src/nnue/kouprey.nnue."
