//! The corrected line for what a newcomer writes in place of a statement. Only the text is known here, so the file's
//! names are read off its other lines.

use super::extent::first_word;

/// The words that people write for `where`.
const CONJUNCTIONS: [&str; 7] = ["at", "when", "if", "for", "with", "given", "whenever"];
pub const ASKING: [&str; 9] =
    ["find", "print", "show", "compute", "calculate", "determine", "solve", "get", "evaluate"];

/// The statement with `where` for the first other conjunction before an equation, and commas for any `and`.
pub fn with_where(statement: &str) -> Option<String> {
    let mut words: Vec<&str> = statement.split_whitespace().collect();
    let last_equation = words.iter().rposition(|word| word.contains('='))?;
    let index = words[..last_equation].iter().skip(2).position(|word| CONJUNCTIONS.contains(word))? + 2;
    words[index] = if words[..index].contains(&"where") { "and" } else { "where" };
    Some(words.join(" ").replace(" and ", ", ").replace(", where", " where"))
}

/// What the lines of a file declare, as far as their first words tell.
pub struct Names<'a>(pub &'a str);

impl<'a> Names<'a> {
    fn statements(&self, keywords: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let rest = |line: &'a str| keywords.contains(&first_word(line)).then(|| line[first_word(line).len()..].trim());
        self.0.split(['\n', ';']).map(str::trim).filter_map(rest)
    }

    fn first(&self, keywords: &'a [&str]) -> Option<&'a str> {
        self.statements(keywords).map(first_word).find(|name| !name.is_empty())
    }

    fn is_in(&self, name: &str, keywords: &'a [&str]) -> bool {
        self.statements(keywords)
            .any(|rest| rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name))
    }

    fn is_coordinate(&self, name: &str) -> bool {
        let is_placed = |rest: &str| {
            let mut places = rest.split(['(', ',', ')']).map(str::trim);
            places.any(|place| {
                [place.strip_prefix("at "), place.strip_prefix("angle "), Some(place)].contains(&Some(name))
            })
        };
        let is_listed = |rest: &str| {
            rest.split(':').next().is_some_and(|names| names.split(',').any(|own| first_word(own.trim()) == name))
        };
        let is_implicit =
            self.statements(&["particle", "body", "frame"]).any(is_placed) && !self.is_in(name, &["param"]);
        is_implicit || self.statements(&["coord", "chart"]).any(is_listed)
    }

    /// For `name = value` as a statement.
    pub fn assignment(&self, name: &str, value: &str) -> String {
        let is_number = value.trim_start_matches('-').starts_with(|letter: char| letter.is_ascii_digit());
        let is_data =
            is_number && value.split_whitespace().count() <= 3 && !value.contains('\'') && !value.starts_with("1/2 ");
        let stem = first_word(name).trim_end_matches(['0', '_']);
        let is_state =
            !name.chars().all(char::is_alphanumeric) && name.contains(['\'', '(']) || self.is_coordinate(stem);
        match name.to_lowercase().as_str() {
            _ if is_data && (is_state || self.is_in(name, &["param"])) => {
                format!("write `case given: {name} = {value}`")
            }
            _ if is_data => format!("write `param {name} = {value}`"),
            "lagrangian" => format!("write `lagrangian {value}`"),
            "l" if value.contains('\'') || name == "L" && value.contains('-') => format!("write `lagrangian {value}`"),
            _ if matches!(name, "V" | "U" | "PE" | "Ep" | "Potential") => format!("write `potential {value}`"),
            _ if matches!(name, "T" | "K" | "KE" | "Ek" | "Kinetic") && value.contains('\'') => {
                match self.first(&["particle", "body"]) {
                    Some(_) => "leave this out: particles and bodies bring their own kinetic energy".to_owned(),
                    None => format!("write `kinetic {value}`"),
                }
            }
            _ if name.ends_with("''") => {
                format!("accelerations follow from the forces; to check this, write `expect {name} = {value}`")
            }
            _ if is_state => format!("write `constraint tie: {name} = {value}`"),
            _ => match self.first(&["particle", "body"]).filter(|_| name == "F") {
                Some(body) => format!("to apply it, write `force on {body}: {value}`"),
                None => format!("write `derive {name} = {value}` to print it, or `let {name} = {value}` to name it"),
            },
        }
    }

    /// The quantity that a bare word such as `T` or `tension` asks for.
    pub fn quantity(&self, word: &str) -> Option<String> {
        let (name, parts): (_, &[&str]) = match word {
            "T" | "tension" => ("tension", &["rod", "string", "spring", "constraint"]),
            "N" | "R" | "normal" => ("normal", &["contact", "constraint"]),
            "f" | "friction" => ("friction", &["contact"]),
            "slip" => ("slip", &["contact"]),
            "a" | "acceleration" => ("acceleration", &["particle", "body"]),
            "v" | "speed" => ("speed", &["particle", "body"]),
            "velocity" => ("velocity", &["particle", "body"]),
            "reaction" => ("reaction", &["particle", "body"]),
            _ => return None,
        };
        // A part says better what is meant than a bare constraint does.
        let label = parts.iter().find_map(|keyword| self.first(std::slice::from_ref(keyword)))?;
        Some(format!("{name}({label})"))
    }

    /// For `find …`.
    pub fn question(&self, asked: &str) -> String {
        let asked = asked.strip_prefix("the ").or(asked.strip_prefix("for ")).unwrap_or(asked);
        let (word, line) = (first_word(asked), format!("derive {asked}"));
        let rest = &asked[word.len()..];
        let is_declared =
            self.is_in(word, &["param"]) || self.statements(&["let", "derive"]).any(|own| first_word(own) == word);
        let is_bare =
            !rest.trim_start().starts_with(['(', '=', '\'', '[']) && !is_declared && !self.is_coordinate(word);
        let label = rest
            .trim_start()
            .strip_prefix("in ")
            .or(rest.trim_start().strip_prefix("of "))
            .map(|own| own.trim_start_matches("the "));
        let line = match (self.quantity(word).filter(|_| is_bare), label) {
            (Some(_), Some(label)) if word.len() > 1 => {
                format!("derive {word}({}){}", first_word(label), &label[first_word(label).len()..])
            }
            (Some(quantity), _) if word.len() == 1 => format!("derive {word} = {quantity}{rest}"),
            (Some(quantity), _) => format!("derive {quantity}{rest}"),
            (None, _) => line,
        };
        format!("write `{}`", with_where(&line).unwrap_or(line))
    }
}

/// For a thing that is written as if it were a statement. `rest` is what follows the word.
pub fn thing(word: &str, rest: &str) -> Option<String> {
    let name = Some(first_word(rest)).filter(|name| !name.is_empty() && rest[name.len()..].starts_with(':'));
    let fields = name.map(|name| rest[name.len() + 1..].trim());
    let named = |default| name.unwrap_or(default);
    let field = |word: &str, default: &'static str| {
        let own = fields.and_then(|fields| fields.split(',').find_map(|field| field.trim().strip_prefix(word)));
        own.map_or(default, str::trim).to_owned()
    };
    let round = |shape: &str| {
        let at = fields.and_then(|fields| fields.split_once("at (")).and_then(|(_, at)| at.split_once(')'));
        let (mass, radius, angle) = (field("mass ", "m"), field("radius ", "a"), field("angle ", "φ"));
        let at = at.map_or("x, y", |(at, _)| at);
        format!("write `body {}: mass {mass}, shape {shape}({radius}), at ({at}), angle {angle}`", named("wheel"))
    };
    Some(match word.to_lowercase().as_str() {
        "disk" | "disc" | "cylinder" | "wheel" => round("disc"),
        "hoop" | "ring" => round("hoop"),
        "ball" | "sphere" if rest.contains("radius") => round("ball"),
        "mass" | "block" | "ball" | "bob" | "bead" | "weight" | "point" | "object" | "box" | "cart" => match fields {
            Some(fields) if fields.contains("mass ") => format!("write `particle {}: {fields}`", named("block")),
            Some(fields) if fields.starts_with("at ") => {
                format!("write `particle {}: mass m, {fields}`", named("block"))
            }
            Some(fields) if fields.contains(", at ") => format!("write `particle {}: mass {fields}`", named("block")),
            _ => format!("a mass is a particle: `particle {}: mass m, at (x, y)`", named("block")),
        },
        "pulley" | "peg" => {
            "a light pulley is a point that a string runs over: `string rope: from A, over (0, 0), to B`, \
                             or `over 0` on a line"
                .to_owned()
        }
        "rope" | "cord" | "thread" | "cable" => match fields {
            Some(fields) => format!("write `string {}: {fields}`", named("rope")),
            None => return None,
        },
        "incline" | "slope" | "ramp" => format!(
            "write `surface {0}: through (0, 0), normal (-sin α, cos α)`, and put a particle on it with `contact base: of block, on {0}`",
            named("slope")
        ),
        "floor" | "ground" | "table" | "plane" => format!(
            "write `surface {0}: through (0, 0), normal (0, 1)`, and put a particle on it with `contact base: of block, on {0}`",
            named("floor")
        ),
        "friction" => "friction is a field of a contact: `contact base: of block, on floor, friction μ`".to_owned(),
        _ => return None,
    })
}
