//! Which results `--only` names.

use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Diagnostic;
use crate::expr::Name;
use crate::model::System;
use crate::syntax::spelling::name_of;

const MOST_LISTED: usize = 12;

/// Places in the system's questions, in the order of the file. A stem that names no result itself names
/// all that have it: `T` is `T₁`, `T₂` and so on.
pub fn select(system: &System, only: &[String]) -> Result<Option<Vec<usize>>, Diagnostic> {
    let named: Vec<(usize, &Name)> =
        system.questions.iter().enumerate().filter_map(|(place, asked)| Some((place, asked.name.as_ref()?))).collect();
    let mut places = Vec::new();
    for typed in only {
        let wanted = name_typed(typed);
        let matching = |is_wanted: &dyn Fn(&Name) -> bool| -> Vec<usize> {
            named.iter().filter(|(_, name)| is_wanted(name)).map(|(place, _)| *place).collect()
        };
        let found = [matching(&|name| *name == wanted), matching(&|name| Name::new(name.stem()) == wanted)];
        places.extend(found.into_iter().find(|places| !places.is_empty()).ok_or_else(|| unknown(typed, &named))?);
    }
    places.sort_unstable();
    places.dedup();
    Ok((!only.is_empty()).then_some(places))
}

/// The same for `θ₁`, `theta_1`, `\theta1` and `θ[1]`.
pub fn name_typed(typed: &str) -> Name {
    // Spelt out first, since NFKC would turn `ℓ` into `l`.
    let folded: String = Name::new(typed.trim()).ascii().nfkc().collect();
    name_of(&folded.replace('[', "_").replace([']', '\\'], ""))
}

fn unknown(typed: &str, named: &[(usize, &Name)]) -> Diagnostic {
    let mut names: Vec<String> = named.iter().map(|(_, name)| name.to_string()).collect();
    if names.len() > MOST_LISTED {
        names.splice(MOST_LISTED - 1..names.len() - 1, ["…".to_owned()]);
    }
    let hint = match names[..] {
        [] => "the file names no result; name one as in `derive T = tension(rod)`".to_owned(),
        _ => format!("the results are {}", names.join(", ")),
    };
    Diagnostic::input(format!("`--only {typed}` names no result of this file")).hint(hint)
}
