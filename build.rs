//! `cons examples` has the derivations built in, so the crate is stale when one of them changes.

fn main() {
    println!("cargo::rerun-if-changed=derivations");
}
