//! Which `--set` belongs to which file, where a command has several.

use crate::diagnostic::Diagnostic;
use crate::expr::Name;
use crate::syntax::spelling::{name_of, nearest};
use crate::syntax::{self, StatementKind};

/// The `const`s that a file declares.
#[derive(Default)]
pub struct Constants {
    plain: Vec<Name>,
    /// Of those with an index, which only the model can work out.
    stems: Vec<Name>,
    /// Whether the file has errors, behind which there may be more.
    is_unsure: bool,
}

impl Constants {
    /// Of a file as it was read. Needs a deep stack.
    pub fn of(bytes: Option<&[u8]>) -> Self {
        let Some(Ok(text)) = bytes.map(syntax::decode) else { return Self { is_unsure: true, ..Self::default() } };
        let ast = syntax::parse(&text);
        let mut constants = Self { is_unsure: !ast.errors.is_empty(), ..Self::default() };
        for statement in &ast.statements {
            if let StatementKind::Const(label, _) = &statement.kind {
                let names = if label.indices.is_empty() { &mut constants.plain } else { &mut constants.stems };
                names.push(label.word.name.clone());
            }
        }
        constants
    }

    pub fn has(&self, typed: &str) -> bool {
        let name = name_of(typed);
        self.plain.contains(&name) || name.subscript().is_some() && self.stems.contains(&Name::new(name.stem()))
    }

    /// The overrides that the file has a `const` for.
    pub fn among(&self, overrides: &[(String, i64)]) -> Vec<(String, i64)> {
        overrides.iter().filter(|(name, _)| self.has(name)).cloned().collect()
    }

    /// Fails if none of the files can have it.
    pub fn require(files: &[Self], typed: &str) -> Result<(), Diagnostic> {
        if files.iter().any(|file| file.is_unsure || file.has(typed)) {
            return Ok(());
        }
        let error =
            Diagnostic::input(format!("`--set {typed}=…` has no `const {typed}` to override in any of the files"));
        Err(match nearest(typed, files.iter().flat_map(|file| &file.plain).map(Name::to_string)) {
            Some(near) => error.hint(format!("did you mean `{near}`?")),
            None => error,
        })
    }
}
