//! An expression in the syntax of each language.

use rug::Rational;
use rustc_hash::FxHashMap;

use super::Language;
use super::argument::Argument;
use crate::expr::{Expr, Function, Kind};

/// A whole number beyond this is written as a float, since products of such could overflow in NumPy and Julia.
const LARGEST_INTEGER: u32 = 1000;

pub struct Speller {
    pub language: Language,
    /// Arguments, and the parts that have been computed.
    pub names: FxHashMap<Expr, String>,
}

/// How firmly a piece of code holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Power,
    Atom,
}

/// Its sign is kept apart, for a sum to take up.
struct Code {
    negative: bool,
    text: String,
    binding: Binding,
}

impl Code {
    fn new(text: String, binding: Binding) -> Self {
        Self { negative: false, text, binding }
    }

    fn magnitude(self, binding: Binding) -> String {
        if self.binding < binding { format!("({})", self.text) } else { self.text }
    }

    fn whole(self) -> String {
        if self.negative { format!("-{}", self.magnitude(Binding::Product)) } else { self.text }
    }

    fn atom(self) -> String {
        if self.negative { format!("({})", self.whole()) } else { self.magnitude(Binding::Atom) }
    }
}

impl Speller {
    pub fn spell(&self, expr: &Expr) -> String {
        self.code(expr).whole()
    }

    fn code(&self, expr: &Expr) -> Code {
        if let Some(name) = self.names.get(expr) {
            return Code::new(name.clone(), Binding::Atom);
        }
        match expr.kind() {
            Kind::Number(value, _) => self.number(value),
            Kind::Pi => Code::new(self.pi().to_owned(), Binding::Atom),
            Kind::Named(_, value) | Kind::Defined(_, value) => self.code(value),
            Kind::Measurement(own) => self.code(&own.si),
            Kind::Sum(terms) => self.sum(terms),
            Kind::Product(factors) => self.product(factors),
            Kind::Quotient(above, below) => self.quotient(self.leading(above, below), self.code(below)),
            Kind::Power(base, exponent) => self.power(base, exponent),
            Kind::Call(function, arguments) => self.call(*function, arguments),
            Kind::Unspecified { name, orders, arguments } => {
                applied(&self.names[&Argument::callable(name, orders)], arguments.iter().map(|own| self.spell(own)))
            }
            _ => unreachable!("every other scalar is an argument"),
        }
    }

    fn quotient(&self, above: Code, below: Code) -> Code {
        let (negative, sign) =
            (above.negative != below.negative, if self.language == Language::Matlab { "./" } else { "/" });
        let text = format!("{} {sign} {}", above.magnitude(Binding::Product), below.magnitude(Binding::Power));
        Code { negative, text, binding: Binding::Product }
    }

    fn pi(&self) -> &'static str {
        match self.language {
            Language::Python => "np.pi",
            Language::Sympy => "sp.pi",
            Language::Julia | Language::Matlab => "pi",
            Language::C => "3.141592653589793",
            Language::Rust => "std::f64::consts::PI",
        }
    }

    fn number(&self, value: &Rational) -> Code {
        let size = value.clone().abs();
        let code = match self.language {
            Language::Sympy if size.is_integer() => Code::new(size.to_string(), Binding::Atom),
            Language::Sympy => applied("sp.Rational", [size.numer().to_string(), size.denom().to_string()]),
            Language::Python | Language::Julia | Language::Matlab if size.is_integer() && size <= LARGEST_INTEGER => {
                Code::new(size.to_string(), Binding::Atom)
            }
            _ => float(&size),
        };
        Code { negative: *value < 0, ..code }
    }

    fn sum(&self, terms: &[Expr]) -> Code {
        let mut terms = terms.iter().map(|term| self.code(term));
        let first = terms.next().map_or_else(String::new, Code::whole);
        let add = |sum: String, term: Code| {
            sum + if term.negative { " - " } else { " + " } + term.magnitude(Binding::Product).as_str()
        };
        Code::new(terms.fold(first, add), Binding::Sum)
    }

    fn product(&self, factors: &[Expr]) -> Code {
        let (mut negative, mut parts) = (false, Vec::new());
        for factor in factors {
            let code = self.code(factor);
            negative ^= code.negative;
            if !factor.is_integer(-1) {
                parts.push(code.magnitude(Binding::Product));
            }
        }
        let text = if parts.is_empty() {
            self.spell(&Expr::number(1))
        } else {
            parts.join(if self.language == Language::Matlab { " .* " } else { " * " })
        };
        Code { negative, text, binding: Binding::Product }
    }

    /// The left side of a quotient or a power. Between two of Python's whole numbers these would give SymPy a float.
    fn leading(&self, left: &Expr, right: &Expr) -> Code {
        let code = self.code(left);
        if self.language == Language::Sympy && is_whole(left) && is_whole(right) {
            return Code { negative: code.negative, ..applied("sp.S", [code.text]) };
        }
        code
    }

    fn power(&self, base: &Expr, exponent: &Expr) -> Code {
        let whole =
            exponent.as_number().filter(|number| number.is_integer()).and_then(|number| number.numer().to_i32());
        match (self.language, whole) {
            (Language::Rust, Some(whole)) => applied("f64::powi", [self.spell(base), whole.to_string()]),
            (Language::Rust, None) => applied("f64::powf", [self.spell(base), self.spell(exponent)]),
            (Language::C, _) => {
                applied("pow", [self.spell(base), whole.map_or_else(|| self.spell(exponent), |it| it.to_string())])
            }
            (language, _) => {
                // Whole numbers overflow in Julia and in NumPy, and have no negative powers there.
                let exponent_code = match whole {
                    Some(whole @ (..0 | 5..)) if language != Language::Sympy => {
                        Code { negative: whole < 0, ..float(&whole.unsigned_abs().into()) }.atom()
                    }
                    _ => self.code(exponent).atom(),
                };
                let sign = match language {
                    Language::Julia => "^",
                    Language::Matlab => ".^",
                    _ => "**",
                };
                Code::new(format!("{}{sign}{exponent_code}", self.leading(base, exponent).atom()), Binding::Power)
            }
        }
    }

    fn call(&self, function: Function, arguments: &[Expr]) -> Code {
        let inverse = |of| self.quotient(self.number(&1.into()), self.call(of, arguments));
        let name = match (function, self.language) {
            (Function::Cot, Language::Python | Language::C | Language::Rust) => return inverse(Function::Tan),
            (Function::Sec, Language::Python | Language::C | Language::Rust) => return inverse(Function::Cos),
            (Function::Csc, Language::Python | Language::C | Language::Rust) => return inverse(Function::Sin),
            (Function::Ellipk | Function::Ellipe, language) => {
                let kind = if function == Function::Ellipk { 1 } else { 2 };
                return Code::new(super::elliptic::call(language, kind, &self.spell(&arguments[0])), Binding::Atom);
            }
            (_, Language::Python) if function.name().starts_with('a') && function != Function::Abs => {
                function.name().replacen('a', "arc", 1)
            }
            (Function::Atan2, Language::Julia) => "atan".into(),
            (Function::Abs, Language::C) => "fabs".into(),
            (Function::Abs, Language::Sympy) => "Abs".into(),
            (Function::Ln, language) if language != Language::Rust => "log".into(),
            _ => function.name().into(),
        };
        let home = match self.language {
            Language::Python => "np.",
            Language::Sympy => "sp.",
            Language::Rust if function != Function::Sign => "f64::",
            _ => "",
        };
        applied(&format!("{home}{name}"), arguments.iter().map(|argument| self.spell(argument)))
    }
}

fn applied(function: &str, arguments: impl IntoIterator<Item = String>) -> Code {
    Code::new(format!("{function}({})", Vec::from_iter(arguments).join(", ")), Binding::Atom)
}

/// A fraction whose decimal does not end soon stays a quotient.
fn float(size: &Rational) -> Code {
    let nearest = |value: &Rational| format!("{:?}", rug::Float::with_val(53, value).to_f64());
    let parts = [size.numer(), size.denom()];
    match nearest(size) {
        long if long.len() > 12 && !size.is_integer() && parts.iter().all(|part| part.significant_bits() < 20) => {
            Code::new(parts.map(|part| nearest(&part.into())).join(" / "), Binding::Product)
        }
        text => Code::new(text, Binding::Atom),
    }
}

/// Whether it is made of whole numbers alone, by adding and multiplying.
fn is_whole(expr: &Expr) -> bool {
    match expr.kind() {
        Kind::Number(value, _) => value.is_integer(),
        Kind::Sum(_) | Kind::Product(_) | Kind::Named(..) | Kind::Defined(..) => {
            expr.children().into_iter().all(is_whole)
        }
        _ => false,
    }
}
