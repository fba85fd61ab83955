# The build that OpenBench runs: make EXE=name [EVALFILE=/absolute/path] [FEATURES=tune]
EXE ?= kouprey
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)

ifdef EVALFILE
export EVALFILE
export RUSTFLAGS += --cfg evalfile
endif

.PHONY: engine
engine:
	cargo build --release --locked --manifest-path ../Cargo.toml --target-dir ../target --features "$(FEATURES)"
	cp ../target/release/kouprey$(SUFFIX) $(EXE)$(SUFFIX)
