# make run [FILE=my.cons] [ARGS='--steps']   derive a file
# make test [ARGS='--lib algebra']           the quick tests, or some of them
# make sweep                                 every worked problem against its snapshot, and every file of tests/faults
# make lint                                  clippy and rustdoc
# make install                               put cons on the PATH, with cargo install
# make wheel                                 the Python package, in dist/; always on FLINT
# make vsix                                  the extension for VS Code, in dist/
# make forms                                 compare the printed forms with those of textbooks
# make bench                                 time cons beside Maxima and SymPy
#
# Each takes ENGINE=flint, for a build with no Symbolica in it.

ENGINE = symbolica
FILE = derivations/pendulums/pendulum.cons

ifeq ($(ENGINE),symbolica)
CARGO = sh scripts/with-m4.sh cargo
FLAGS = --locked
else ifeq ($(ENGINE),flint)
CARGO = sh scripts/with-m4.sh sh scripts/with-flint.sh cargo
FLAGS = --locked --no-default-features --features flint
else
$(error ENGINE is symbolica or flint, not "$(ENGINE)")
endif

# Tests share what `make run` has built, but put their slower binary in a folder of their own.
TARGET = $(or $(CARGO_TARGET_DIR),target)
TEST = CARGO_BUILD_BUILD_DIR="$(TARGET)" $(CARGO) test --release $(FLAGS) --target-dir "$(TARGET)/test" \
	--config scripts/test-profile.toml

.PHONY: run build test sweep lint install wheel vsix forms bench

run:
	@$(CARGO) run --release $(FLAGS) -- derive "$(FILE)" $(ARGS)

build:
	$(CARGO) build --release $(FLAGS) $(ARGS)

test:
	$(TEST) $(ARGS)

sweep:
	$(TEST) --test main -- --ignored sweep_

lint:
	$(CARGO) clippy --release $(FLAGS) --all-targets -- --deny warnings
	RUSTDOCFLAGS='--deny warnings' $(CARGO) doc --release $(FLAGS) --no-deps

install:
	$(CARGO) install $(FLAGS) --path . $(ARGS)

# With COMMAND=FILE it packs that build of cons, and makes none.
wheel:
	$(if $(COMMAND),,$(MAKE) build ENGINE=flint)
	sh scripts/wheel.sh "$(or $(COMMAND),$(TARGET)/release/cons)"

vsix:
	mkdir -p dist
	cd editors && npm ci --no-audit --no-fund && npm run package

forms:
	$(TEST) --lib present::tests::textbook -- --nocapture --test-threads=1

bench:
	$(MAKE) build ARGS=
	python3 benches/compare.py $(ARGS)
