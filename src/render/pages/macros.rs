//! Each result as a definition, for use by name inside the author's own equations.

use super::key;
use crate::document::{Block, Document, Maths};
use crate::render::layout::{Layout, Node};
use crate::render::spelling::{Latex, Spelling, Typst};

/// An unknown name stops the run, so that a renamed result cannot leave a silent gap in the notes.
pub const LATEX_HEADER: &str = r"% \cons{NAME} gives a result's formula, in mathematics.
\providecommand{\cons}[1]{\ifcsname cons:#1\endcsname\csname cons:#1\endcsname
  \else\PackageError{cons}{There is no result named \detokenize{#1}}{}\fi}
";

pub const TYPST_HEADER: &str = "// #cons.at(\"NAME\") gives a result's formula.\n#let cons = (:)\n";

pub fn latex(document: &Document, layout: Layout, file: &str) -> String {
    let define = |name: &str, value: &str| format!("\\expandafter\\def\\csname cons:{name}\\endcsname{{{value}}}\n");
    let both = |(name, node): (String, Node)| {
        let qualified = format!("{file}:{name}");
        [define(&qualified, &Latex::Print.spell(&node)), define(&name, &format!("\\cons{{{qualified}}}"))].concat()
    };
    formulas(document, layout).into_iter().map(both).collect()
}

pub fn typst(document: &Document, layout: Layout, file: &str) -> String {
    let both = |(name, node): (String, Node)| {
        let qualified = format!("\"{file}:{name}\"");
        format!("#cons.insert({qualified}, ${}$)\n#cons.insert(\"{name}\", cons.at({qualified}))\n", Typst.spell(&node))
    };
    formulas(document, layout).into_iter().map(both).collect()
}

/// The results' forms by their labels, and the intermediates by their names.
fn formulas(document: &Document, layout: Layout) -> Vec<(String, Node)> {
    let equations = document.blocks.iter().flat_map(|block| match block {
        Block::Equations(equations) => equations.as_slice(),
        _ => &[],
    });
    let mut formulas = Vec::new();
    for equation in equations {
        let own_name = match &equation.left {
            Maths::Expr(left) => left.as_symbol().map(|name| name.ascii()),
            _ => None,
        };
        for side in &equation.sides {
            formulas
                .extend(side.label.as_ref().or(own_name.as_ref()).map(|name| (key(name), layout.maths(&side.right))));
        }
    }
    formulas
}
