# make run [FILE=my.cons] [ARGS='--steps']   derive a file
# make test                                  the tests that need no other tools
# make install                               put cons on the PATH, with cargo install
# make forms                                 compare the printed forms with those of textbooks
# make bench                                 time cons beside Maxima and SymPy

FILE = derivations/pendulums/pendulum.cons
CARGO = sh scripts/with-m4.sh cargo

.PHONY: run build test install forms bench

run:
	@$(CARGO) run --release --locked -- derive "$(FILE)" $(ARGS)

build:
	$(CARGO) build --release --locked

test:
	$(CARGO) test --release --locked

install:
	$(CARGO) install --locked --path .

forms:
	$(CARGO) test --release --locked --lib present::tests::textbook -- --nocapture --test-threads=1

bench: build
	python3 benches/compare.py $(ARGS)
