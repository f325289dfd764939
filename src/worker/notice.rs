//! What a worker prints. The engine's licence notice is among it, and each new worker repeats that.

use std::collections::BTreeSet;

/// How each of the engine's boxed notices ends.
const END_OF_BOX: &str = "┘\n";

/// The notices that this command has passed on.
pub struct Notices(BTreeSet<String>);

impl Notices {
    pub const fn new() -> Self {
        Self(BTreeSet::new())
    }

    /// All of `printed` but the notices that were passed on before, word for word.
    pub fn news(&mut self, printed: &str) -> String {
        let is_new = |piece: &&str| !piece.ends_with(END_OF_BOX) || self.0.insert(piece.to_string());
        printed.split_inclusive(END_OF_BOX).filter(is_new).collect()
    }
}

#[test]
fn only_a_repeated_notice_is_left_out() {
    let (licence, other) = ("┌─┐\n│a│\n└─┘\n", "┌─┐\n│b│\n└─┘\n");
    let mut notices = Notices::new();
    assert_eq!(notices.news(&format!("{licence}oops\n")), format!("{licence}oops\n"));
    assert_eq!(notices.news(&format!("{licence}{other}oops\n")), format!("{other}oops\n"));
    assert_eq!(notices.news(licence), "");
}
