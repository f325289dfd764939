//! The words that a name must not be in each language: its keywords, and what the exported code itself uses.

use super::Language;

const OURS: &str = "rhs state rate parameters result";

const PYTHON: &str = "False None True and as assert async await break class continue def del elif else except finally
    for from global if import in is lambda nonlocal not or pass raise return try while with yield
    np sp float Real Array Value Callable Sequence NDArray TypeAlias vector derivative";

const JULIA: &str = "baremodule begin break catch const continue do else elseif end export false finally for function
    global if import in isa let local macro module outer public quote return struct true try using where while
    nothing ccall cglobal eval include Base Core Main pi sin cos tan cot sec csc asin acos atan sinh cosh tanh exp log
    sqrt abs sign";

const RUST: &str = "Self abstract as async await become box break const continue crate do dyn else enum extern false
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super
    trait true try type typeof unsafe unsized use virtual where while yield
    Some None Ok Err std f64 sign Parameters main";

const C: &str = "alignas alignof asm auto bool break case char const constexpr continue default do double else enum
    extern false float for goto if inline int long nullptr register restrict return short signed sizeof static
    static_assert struct switch thread_local true typedef typeof union unsigned void volatile while
    main sign given linux unix errno abs div exit free index time signal link read write open close system
    INFINITY NAN HUGE_VAL MAXFLOAT M_E M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_LN2 M_LN10 M_SQRT2 float_t double_t signgam
    fpclassify isfinite isinf isnan isnormal signbit isless isgreater isunordered";

/// Each also with `f` and with `l` after it.
const MATH_H: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh drem erf erfc exp exp2 expm1
    fabs fdim finite floor fma fmax fmin fmod frexp gamma hypot ilogb jn ldexp lgamma llrint llround log log1p logb lrint
    lround modf nan nearbyint nextafter nexttoward pow remainder remquo rint round scalb scalbln scalbn significand sin
    sinh sqrt tan tanh tgamma trunc yn";

pub fn words(language: Language) -> String {
    let own = match language {
        Language::Python | Language::Sympy => PYTHON.to_owned(),
        Language::Julia => JULIA.to_owned(),
        Language::Rust => RUST.to_owned(),
        Language::C => MATH_H.split_whitespace().fold(C.to_owned(), |all, it| format!("{all} {it} {it}f {it}l")),
    };
    format!("{OURS} {own}")
}
