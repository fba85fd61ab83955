#!/usr/bin/env bash
# Fuzzes parsers side by side with libFuzzer. Needs a C++ compiler.
# Usage: scripts/fuzz.sh [SECONDS [reader|fen|uci|network]...]    The default is all four.
# Inputs, logs and any crash are left in target/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/target/fuzz
host=$(rustc --print host-tuple)
coverage=(level=4 inline-8bit-counters pc-table trace-compares)
RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module ${coverage[*]/#/-Cllvm-args=-sanitizer-coverage-}" \
  cargo build --manifest-path tests/fuzz/Cargo.toml --example fuzz --target "$host" --target-dir "$work"

cd "$work"
mkdir -p reader fen uci network
fen='r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQha d6 0 1'
echo "$fen" >fen/seed
printf '[FEN "%s"]\n[Result "*"]\n1. exd6 e.p. {a} (1. bxa8=Q+ $1 ♚d7!?) 0-0 ; b\n2. -- *' "$fen" >reader/game
printf 'title\n%s bm O-O; dm 2; id "a";\n%s moves e1g1\n%s\n1. O-O' "$fen" "$fen" "$fen" >reader/positions
printf '> [Site "\xe8"]\n> {a} 1) e4 {[%%clk 1:02:03] [%%eval #2,9] [%%cal Ga1a2]} e5 2. bc4 1-0\n{b}' >reader/quoted
gzip <reader/game >reader/packed
echo "position fen $fen moves e5d6 0000 b7b8q" >uci/position
echo 'go ponder wtime 1 btime -2 winc 3 movestogo 4 depth 5 mate 6 searchmoves e2e4' >uci/go
echo 'setoption name Move Overhead value 10' >uci/setoption
printf KOUPNNUE >network/seed

parsers=("${@:2}")
((${#parsers[@]})) || parsers=(reader fen uci network)
jobs=()
for parser in "${parsers[@]}"; do
  PARSER=$parser "$host/debug/examples/fuzz" "$parser" -max_total_time="${1:-600}" -timeout=10 2>"$parser.log" &
  jobs+=($!)
done
status=0
for job in "${jobs[@]}"; do wait "$job" || status=1; done
tail -n 1 ./*.log
exit $status
