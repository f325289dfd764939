//! No input makes the front end panic or hang: seeded mutations of every file that we have.

use std::time::{Duration, Instant};

use super::{build, files, with_deep_stack};
use crate::resolve::Builtin;
use crate::syntax::{KEYWORDS, decode};

const FRAGMENTS: &str = "\
    ( ) [ ] { } | || , : ; = == >= <= ~= < != + - * / ^ ** · × √ ° deg ' '' ″ ² ⁻¹ ₀ ₁ _ . .. # \" “ \\ \\theta \
    \\sin \u{307} \u{308} \u{200b} \u{feff} 𝑥 ½ ℓ é 0 1 2 -1 0.5 1e9 1e-999 99999 9223372036854775807 (0) (t) [1] \
    [i] [0] [i,j] (0,0) (0,0,0) () t π e i n x y θ m l g bob rod data where in not on real at mass inertia angle \
    rotation rz(φ) sin sqrt ln atan2 abs f(x) f'(x) conserved holonomic [kg] [m^(1/2)] [1/s] ^1000 ^0 /0 1..n \
    sum(i\tin\t1..n,";

struct Mutator {
    state: u64,
    corpus: Vec<String>,
    fragments: Vec<&'static str>,
}

impl Mutator {
    fn new(seed: u64) -> Self {
        let all = files("derivations").into_iter().chain(files("tests/refusals"));
        let small = all.filter(|(path, _)| !path.to_string_lossy().contains("huge_"));
        let words = KEYWORDS.iter().flat_map(|(keyword, example)| [*keyword, *example]);
        let builtins = Builtin::all().flat_map(|builtin| [builtin.name(), builtin.usage()]);
        Self {
            state: seed,
            corpus: small.filter_map(|(_, bytes)| decode(&bytes).ok()).collect(),
            fragments: FRAGMENTS.split(' ').chain(["\n", " "]).chain(words).chain(builtins).collect(),
        }
    }

    /// A linear congruential generator, by its high bits.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound.max(1)
    }

    fn file(&mut self) -> String {
        let place = self.below(self.corpus.len());
        self.corpus[place].clone()
    }

    /// A few characters, a word or a line.
    fn part(&mut self, text: &str) -> std::ops::Range<usize> {
        let at = text.floor_char_boundary(self.below(text.len() + 1));
        let around = |ends: &dyn Fn(char) -> bool| {
            text[..at].trim_end_matches(|c| !ends(c)).len()
                ..text.len() - text[at..].trim_start_matches(|c| !ends(c)).len()
        };
        match self.below(6) {
            0 => at..at,
            1 => at..text.floor_char_boundary(at + self.below(12)),
            2 => around(&|letter| letter == '\n'),
            3 => around(&|letter| "\n=,:".contains(letter)),
            _ => around(&|letter| !letter.is_alphanumeric()),
        }
    }

    fn mutant(&mut self) -> Vec<u8> {
        let mut text = self.file();
        for _ in 0..=self.below(3) * self.below(3) {
            let donor = if self.below(2) == 0 { self.file() } else { text.clone() };
            let (place, taken, fragment) = (self.part(&text), self.part(&donor), self.below(self.fragments.len()));
            let new = match self.below(16) {
                0 => String::new(),
                1 => self.fragments[fragment].repeat(self.below(300)),
                2 => format!("{}({})", self.fragments[fragment], &text[place.clone()]),
                3 => format!("for i in 1..3 {{ {} }}", &text[place.clone()]),
                4 => format!("{}{}", &text[place.clone()], self.fragments[fragment]),
                5..=9 => self.fragments[fragment].to_owned(),
                _ => donor[taken].to_owned(),
            };
            text.replace_range(place, &new);
        }
        let mut bytes = text.into_bytes();
        if self.below(50) == 0 {
            let place = self.below(bytes.len());
            bytes.insert(place, self.below(256) as u8);
        }
        bytes
    }
}

/// Whether the input built. Every error must point at whole characters of the text.
fn try_input(bytes: &[u8]) -> bool {
    let Ok(text) = decode(bytes) else { return false };
    let outcome = std::panic::catch_unwind(|| build(&text, &[])).unwrap_or_else(|_| panic!("on this input:\n{text}"));
    let Err(errors) = outcome else { return true };
    let placed = |span: crate::diagnostic::Span| text.get(span.start..span.end).is_some();
    let well_placed =
        errors.iter().all(|error| !error.labels.is_empty() && error.labels.iter().all(|label| placed(label.span)));
    assert!(!errors.is_empty() && well_placed, "{errors:?} on this input:\n{text}");
    false
}

#[test]
fn mutated_files_build_or_are_refused() {
    with_deep_stack(|| {
        let mut mutator = Mutator::new(1);
        let built = (0..400).filter(|_| try_input(&mutator.mutant())).count();
        assert!((1..400).contains(&built), "{built} of 400 built, so the mutations test little");
    });
}

/// `CONS_FUZZ_SECONDS=1200 CONS_FUZZ_SEED=7 cargo test --release --lib fuzz -- --ignored --nocapture`
#[test]
#[ignore = "runs for as long as CONS_FUZZ_SECONDS says"]
fn fuzz() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (duration, seed) = (Duration::from_secs(setting("CONS_FUZZ_SECONDS", 5)), setting("CONS_FUZZ_SEED", 2));
    with_deep_stack(move || {
        let (mut mutator, start) = (Mutator::new(seed), Instant::now());
        let (mut tried, mut built, mut slowest) = (0, 0, (Duration::ZERO, Vec::new()));
        while start.elapsed() < duration {
            let (input, before) = (mutator.mutant(), Instant::now());
            built += u64::from(try_input(&input));
            tried += 1;
            slowest = slowest.max((before.elapsed(), input));
        }
        println!(
            "{tried} inputs, {built} built; the slowest took {:?}:\n{}",
            slowest.0,
            String::from_utf8_lossy(&slowest.1)
        );
    });
}
