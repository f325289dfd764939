//! The words that a name must not be in each language: its keywords, and what the exported code itself uses.

use super::{Export, Language};
use crate::model::System;
use crate::render::identifier;

const OURS: &str = "rhs state rate parameters result";

const PYTHON: &str = "False None True and as assert async await break class continue def del elif else except finally
    for from global if import in is lambda nonlocal not or pass raise return try while with yield
    np sp float Real Array Value Callable Sequence NDArray TypeAlias vector elliptic derivative";

const JULIA: &str = "baremodule begin break catch const continue do else elseif end export false finally for function
    global if import in isa let local macro module outer public quote return struct true try using where while
    nothing ccall cglobal eval include Base Core Main pi sin cos tan cot sec csc asin acos atan sinh cosh tanh exp log
    sqrt abs sign asinh acosh atanh elliptic";

const RUST: &str = "Self abstract as async await become box break const continue crate do dyn else enum extern false
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super
    trait true try type typeof unsafe unsized use virtual where while yield
    Some None Ok Err std f64 sign elliptic Parameters main";

const C: &str = "alignas alignof asm auto bool break case char const constexpr continue default do double else enum
    extern false float for goto if inline int long nullptr register restrict return short signed sizeof static
    static_assert struct switch thread_local true typedef typeof union unsigned void volatile while
    main sign elliptic given linux unix errno abs div exit free index time signal link read write open close system
    INFINITY NAN HUGE_VAL MAXFLOAT M_E M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_LN2 M_LN10 M_SQRT2 float_t double_t signgam
    fpclassify isfinite isinf isnan isnormal signbit isless isgreater isunordered M_LOG2E M_LOG10E M_SQRT1_2 M_2_SQRTPI HUGE_VALF HUGE_VALL FP_NAN FP_INFINITE FP_ZERO FP_SUBNORMAL
    FP_NORMAL FP_ILOGB0 FP_ILOGBNAN FP_FAST_FMA FP_FAST_FMAF FP_FAST_FMAL MATH_ERRNO MATH_ERREXCEPT math_errhandling
    isgreaterequal islessequal islessgreater isinff isinfl isnanf isnanl";

/// What GSL's headers bring in, with `stdio.h` and `stdlib.h`: macros, and then names that only a function would clash with.
const GSL: [&str; 2] = [
    "M_SQRT3 M_SQRTPI M_LNPI M_EULER EOF NULL BUFSIZ RAND_MAX EDOM ERANGE EXIT_SUCCESS EXIT_FAILURE stdin stdout stderr",
    "rand random srand srandom rand_r drand48 remove rename rewind select pselect abort atexit atof atoi atol bsearch
    calloc malloc realloc alloca getenv setenv labs ldiv qsort strtod strtol printf scanf fopen fclose fflush fread
    fwrite fseek ftell feof ferror fileno getc putc gets puts getw putw getchar putchar getline perror popen pclose
    setbuf tmpfile tmpnam ecvt fcvt gcvt initstate setstate realpath FILE size_t div_t uint ulong ushort",
];

const MATLAB: &str = "break case catch classdef continue do else elseif end end_try_catch end_unwind_protect endfor
    endfunction endif endswitch endwhile for function global if otherwise parfor persistent return spmd switch try until
    unwind_protect unwind_protect_cleanup while functions struct vector elliptic varargin nargin numel cellfun zeros max
    reshape size pi sin cos tan cot sec csc asin acos atan atan2 sinh cosh tanh exp log sqrt abs sign asinh acosh atanh";

/// Each also with `f` and with `l` after it.
const MATH_H: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh drem erf erfc exp exp2 expm1
    fabs fdim finite floor fma fmax fmin fmod frexp gamma hypot ilogb jn ldexp lgamma llrint llround log log1p logb lrint
    lround modf nan nearbyint nextafter nexttoward pow remainder remquo rint round scalb scalbln scalbn significand sin
    sinh sqrt tan tanh tgamma trunc yn";

/// The names in a file of C without a prefix that GSL's headers have too.
pub fn clashes_with_gsl(system: &System) -> Vec<String> {
    let is_among = |words: &str, name: &String| words.split_whitespace().any(|own| own == name);
    let results = (0..system.questions.len())
        .map(|place| identifier::of_question(system, place))
        .filter(|own| is_among(&GSL.join(" "), own));
    let names = system.parameters.iter().map(|own| &own.name).chain(system.state().iter().map(|own| &own.name));
    results.chain(names.map(identifier::of_name).filter(|own| is_among(GSL[0], own))).collect()
}

pub fn words(Export { language, prefix, .. }: &Export) -> String {
    let own = match language {
        Language::Matlab => MATLAB.to_owned(),
        Language::Python | Language::Sympy => PYTHON.to_owned(),
        Language::Julia => JULIA.to_owned(),
        Language::Rust => RUST.to_owned(),
        Language::C => MATH_H.split_whitespace().fold(C.to_owned(), |all, it| format!("{all} {it} {it}f {it}l")),
    };
    format!("{OURS} {own} {}", if prefix.is_empty() { "" } else { GSL[0] })
}
