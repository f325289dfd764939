//! The complete elliptic integrals by the arithmetic-geometric mean, for the languages whose libraries lack them.
//! Ten steps reach the last digit for every parameter below 1.

use super::Language;
use super::program::Program;

const PYTHON: &str = r#"def elliptic(m: Real) -> tuple[Real, Real]:
    """K(m) and E(m)."""
    a: Real = 1.0
    b, deficit = np.sqrt(1 - m), m / 2
    for step in range(10):
        a, b, deficit = (a + b) / 2, np.sqrt(a * b), deficit + 2**step * (a - b) ** 2 / 4
    return np.pi / (2 * a), np.pi / (2 * a) * (1 - deficit)
"#;

const JULIA: &str = r#""K(m) and E(m)."
function elliptic(m)
    a, b, deficit = 1.0, sqrt(1 - m), m / 2
    for step in 0:9
        a, b, deficit = (a + b) / 2, sqrt(a * b), deficit + 2^step * (a - b)^2 / 4
    end
    return pi / (2 * a), pi / (2 * a) * (1 - deficit)
end
"#;

const C: &str = "// K(m) for the kind 1, and E(m) for the kind 2.
static double elliptic(int kind, double m) {
    double a = 1, b = sqrt(1 - m), deficit = m / 2;
    for (int step = 0; step < 10; step++) {
        double gap = (a - b) / 2;
        deficit += (1 << step) * gap * gap;
        b = sqrt(a * b);
        a -= gap;
    }
    return 3.141592653589793 / (2 * a) * (kind == 1 ? 1 : 1 - deficit);
}
";

const RUST: &str = "/// K(m) and E(m).
fn elliptic(m: f64) -> [f64; 2] {
    let (mut a, mut b, mut deficit) = (1.0, (1.0 - m).sqrt(), m / 2.0);
    for step in 0..10 {
        (a, b, deficit) = ((a + b) / 2.0, (a * b).sqrt(), deficit + 2f64.powi(step) * (a - b).powi(2) / 4.0);
    }
    [1.0, 1.0 - deficit].map(|part| std::f64::consts::PI / (2.0 * a) * part)
}
";

const MATLAB: &str = "function result = elliptic(kind, m)
% K(m) for the kind 1, and E(m) for the kind 2.
a = 1;
b = sqrt(1 - m);
deficit = m / 2;
for step = 0:9
    gap = (a - b) / 2;
    deficit = deficit + 2^step * gap.^2;
    b = sqrt(a .* b);
    a = a - gap;
end
result = pi ./ (2 * a) .* (1 - (kind - 1) * deficit);
end
";

/// If the program calls it.
pub fn definition(program: &Program) -> Option<String> {
    let text = match program.language {
        Language::Python => PYTHON,
        Language::Julia => JULIA,
        Language::C => C,
        Language::Rust => RUST,
        Language::Matlab => MATLAB,
        Language::Sympy => return None,
    };
    program.routines().any(|routine| routine.calls("elliptic")).then(|| text.to_owned())
}

/// `kind` is 1 or 2.
pub fn call(language: Language, kind: usize, parameter: &str) -> String {
    match language {
        Language::Python | Language::Rust => format!("elliptic({parameter})[{}]", kind - 1),
        Language::Julia => format!("elliptic({parameter})[{kind}]"),
        Language::C | Language::Matlab => format!("elliptic({kind}, {parameter})"),
        Language::Sympy => format!("sp.elliptic_{}({parameter})", ["k", "e"][kind - 1]),
    }
}
