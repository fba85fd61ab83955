#!/usr/bin/env bash
# Rates the levels: three against the same UCI_Elo of Stockfish, and the lower ones against the
# level 300 below. Needs fastchess.
#
#   scripts/rate-levels.sh OPENINGS.epd [STOCKFISH [KOUPREY]]
set -euo pipefail
book=${1:?name an EPD file of openings} stockfish=${2:-stockfish} kouprey=${3:-target/release/kouprey}

# Prints the result of a level against an engine at a rating, with any further setting for that.
rate() {
  local elo=$1 games=$2 opponent=$3 limit="UCI_LimitStrength=true UCI_Elo"
  echo -n "$elo against $opponent at $4: "
  "$(dirname "$0")/match.py" "'$kouprey' $limit=$elo" "'$opponent' $limit=$4 ${5:-}" \
    --book "$book" --games "$games" --nodes 1000000 --hash 1 --seed 8 2>&1 | tail -n 1
}

# Stockfish chooses a limited move at a fixed depth, so it is stopped there.
rate 1500 200 "$stockfish" 1500 depth=2
rate 2000 200 "$stockfish" 2000 depth=5
rate 2500 200 "$stockfish" 2500 depth=7
for elo in 800 1100 1400 1700 2000; do
  rate $elo 100 "$kouprey" $((elo - 300))
done
