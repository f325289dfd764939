//! The public shape of the JSON output, which `docs/json.md` describes. Fields may be added, never changed.

use serde::Serialize;

pub const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct File {
    pub schema: u32,
    pub file: Option<String>,
    pub title: Option<String>,
    #[serde(flatten)]
    pub findings: Option<Findings>,
    /// The document's blocks, under `--steps` or `--sheet`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<Vec<Block>>,
    pub errors: Vec<Error>,
    pub warnings: Vec<Message>,
}

#[derive(Serialize)]
pub struct Findings {
    pub structure: Structure,
    pub assumptions: Vec<Formula>,
    pub definitions: Vec<Definition>,
    pub results: Vec<Answer>,
    pub contacts: Vec<Contact>,
    pub conserved: Vec<String>,
    pub claims: Vec<Claim>,
    pub check: Check,
}

#[derive(Serialize)]
pub struct Structure {
    pub coordinates: Vec<String>,
    pub state: Vec<String>,
    pub constraints: Vec<String>,
    pub rank: usize,
    pub dof: usize,
    pub holonomic: bool,
    pub scleronomic: bool,
}

#[derive(Serialize)]
pub struct Formula {
    pub text: String,
    pub ascii: String,
    pub latex: String,
}

#[derive(Serialize)]
pub struct Definition {
    pub name: String,
    #[serde(flatten)]
    pub formula: Formula,
}

#[derive(Serialize)]
pub struct Answer {
    pub name: String,
    pub line: usize,
    pub asked: String,
    pub unit: Option<String>,
    pub positive_when: Option<String>,
    pub forms: Vec<Form>,
    pub cases: Vec<Case>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub integrated: Vec<Integrated>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
}

#[derive(Serialize)]
pub struct Event {
    pub time: Option<Formula>,
    pub happens: String,
}

#[derive(Serialize)]
pub struct Integrated {
    pub case: Option<String>,
    pub values: Vec<Vec<f64>>,
}

#[derive(Serialize)]
pub struct Form {
    #[serde(flatten)]
    pub formula: Formula,
    pub by: Vec<String>,
    pub given: Vec<String>,
    pub conditions: Vec<Formula>,
    pub estimate: bool,
    pub regime: Option<Formula>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<usize>,
    pub value: Option<Vec<f64>>,
}

#[derive(Serialize)]
pub struct Case {
    pub case: String,
    pub form: Option<Form>,
}

#[derive(Serialize)]
pub struct Contact {
    pub constraint: String,
    pub force: Option<Formula>,
}

#[derive(Serialize)]
pub struct Claim {
    pub line: usize,
    pub verdict: &'static str,
    pub by: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Formula>,
    pub searched: Option<Searched>,
    pub text: String,
}

#[derive(Serialize)]
pub struct Searched {
    pub states: usize,
    pub motions: usize,
    pub until: Option<f64>,
    pub decades: Option<i32>,
}

#[derive(Serialize)]
pub struct Check {
    pub passed: bool,
    pub digits: u32,
    pub states: usize,
    pub motions: usize,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Block {
    Heading { text: String },
    Paragraph { text: String },
    List { items: Vec<String> },
    Equations { equations: Vec<Equation> },
    Figure { caption: String, svg: String },
}

#[derive(Serialize)]
pub struct Equation {
    pub left: Formula,
    pub relation: String,
    pub right: Formula,
    pub remark: String,
}

#[derive(Serialize)]
pub struct Error {
    pub status: u8,
    #[serde(flatten)]
    pub message: Message,
}

/// What an error or a warning says.
#[derive(Serialize)]
pub struct Message {
    pub message: String,
    /// `FILE:LINE`
    pub place: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    pub hints: Vec<String>,
}

#[derive(Serialize)]
pub struct Label {
    pub line: usize,
    pub column: usize,
    pub source: String,
    pub text: String,
}
