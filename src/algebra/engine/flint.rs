//! The calls into FLINT, which are the same from version 2.9 to 3.x.
//!
//! The library is opened at run time and not linked. So only the engine's process pays for loading it, and its GMP
//! stays apart from the one that rug builds into this program: a linker would mix the two versions' symbols.

use std::env;
use std::error::Error;
use std::ffi::{c_int, c_long, c_ulong};
use std::path::PathBuf;
use std::sync::LazyLock;

use libloading::Library;
use rug::Integer;
use rug::integer::Order;

use super::dense::Dense;
use super::ratio::Ratio;

/// The name or path under which `build.rs` found it.
const LIBRARY: &str = env!("CONS_FLINT_LIBRARY");

/// One that stands beside the program, as in the Python package, comes first.
fn library() -> PathBuf {
    let beside = env::current_exe().map(|program| program.with_file_name(libloading::library_filename("flint")));
    beside.ok().filter(|library| library.exists()).unwrap_or_else(|| LIBRARY.into())
}

const ORD_LEX: c_int = 0;

/// An `fmpz` is one word, and 0 is a valid one.
type Fmpz = c_long;

/// Room for one of FLINT's structs, whose fields we never read. The sizes below are over thrice what is needed.
#[repr(C)]
struct Opaque<const WORDS: usize>([u64; WORDS]);

type RawContext = Opaque<256>;
type RawPolynomial = Opaque<16>;
type RawFactors = Opaque<24>;

macro_rules! functions {
    ($(fn $name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        struct Functions {
            $($name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
            _library: Library,
        }

        impl Functions {
            fn load() -> Result<Self, libloading::Error> {
                // SAFETY: loading FLINT has no preconditions, and the types are those of its headers.
                unsafe {
                    let library = Library::new(library())?;
                    Ok(Self { $($name: *library.get(stringify!($name))?,)* _library: library })
                }
            }
        }
    };
}

functions! {
    fn fmpz_clear(*mut Fmpz);
    fn fmpz_set_si(*mut Fmpz, c_long);
    fn fmpz_set_ui_array(*mut Fmpz, *const c_ulong, c_long);
    fn fmpz_fits_si(*const Fmpz) -> c_int;
    fn fmpz_get_si(*const Fmpz) -> c_long;
    fn fmpz_get_ui_array(*mut c_ulong, c_long, *const Fmpz);
    fn fmpz_size(*const Fmpz) -> c_long;
    fn fmpz_sgn(*const Fmpz) -> c_int;
    fn fmpz_neg(*mut Fmpz, *const Fmpz);
    fn fmpz_mpoly_ctx_init(*mut RawContext, c_long, c_int);
    fn fmpz_mpoly_ctx_clear(*mut RawContext);
    fn fmpz_mpoly_init(*mut RawPolynomial, *const RawContext);
    fn fmpz_mpoly_clear(*mut RawPolynomial, *const RawContext);
    fn fmpz_mpoly_push_term_fmpz_ui(*mut RawPolynomial, *const Fmpz, *const c_ulong, *const RawContext);
    fn fmpz_mpoly_length(*const RawPolynomial, *const RawContext) -> c_long;
    fn fmpz_mpoly_get_term_coeff_fmpz(*mut Fmpz, *const RawPolynomial, c_long, *const RawContext);
    fn fmpz_mpoly_get_term_exp_ui(*mut c_ulong, *const RawPolynomial, c_long, *const RawContext);
    fn fmpz_mpoly_mul(*mut RawPolynomial, *const RawPolynomial, *const RawPolynomial, *const RawContext);
    fn fmpz_mpoly_divides(*mut RawPolynomial, *const RawPolynomial, *const RawPolynomial, *const RawContext) -> c_int;
    fn fmpz_mpoly_factor_init(*mut RawFactors, *const RawContext);
    fn fmpz_mpoly_factor_clear(*mut RawFactors, *const RawContext);
    fn fmpz_mpoly_factor(*mut RawFactors, *const RawPolynomial, *const RawContext) -> c_int;
    fn fmpz_mpoly_factor_length(*const RawFactors, *const RawContext) -> c_long;
    fn fmpz_mpoly_factor_swap_base(*mut RawPolynomial, *mut RawFactors, c_long, *const RawContext);
    fn fmpz_mpoly_factor_get_exp_si(*mut RawFactors, c_long, *const RawContext) -> c_long;
}

static FLINT: LazyLock<Result<Functions, String>> = LazyLock::new(|| {
    Functions::load().map_err(|error| format!("cannot load FLINT: {}", error.source().unwrap_or(&error)))
});

fn flint() -> &'static Functions {
    FLINT.as_ref().unwrap_or_else(|error| panic!("{error}"))
}

struct Coefficient(Fmpz);

impl Coefficient {
    fn of(whole: &Ratio) -> Self {
        let mut own = Self(0);
        let raw = &raw mut own.0;
        // SAFETY: `raw` is a valid `fmpz`, and a large number has at least one limb.
        unsafe {
            if let Some(small) = whole.to_i64() {
                (flint().fmpz_set_si)(raw, small);
            } else {
                let limbs: Vec<c_ulong> = whole.to_multi_prec().numer().to_digits(Order::Lsf);
                (flint().fmpz_set_ui_array)(raw, limbs.as_ptr(), limbs.len() as c_long);
                if whole.is_negative() {
                    (flint().fmpz_neg)(raw, raw);
                }
            }
        }
        own
    }

    fn into_ratio(mut self) -> Ratio {
        let raw = &raw mut self.0;
        // SAFETY: `raw` is a valid `fmpz`. It is positive when its limbs are read, and there is room for them all.
        unsafe {
            if (flint().fmpz_fits_si)(raw) != 0 {
                return Ratio::from((flint().fmpz_get_si)(raw));
            }
            let sign = (flint().fmpz_sgn)(raw);
            if sign < 0 {
                (flint().fmpz_neg)(raw, raw);
            }
            let mut limbs: Vec<c_ulong> = vec![0; (flint().fmpz_size)(raw) as usize];
            (flint().fmpz_get_ui_array)(limbs.as_mut_ptr(), limbs.len() as c_long, raw);
            Ratio::from(Integer::from_digits(&limbs, Order::Lsf) * sign)
        }
    }
}

impl Drop for Coefficient {
    fn drop(&mut self) {
        // SAFETY: it is a valid `fmpz`, and is not used again.
        unsafe { (flint().fmpz_clear)(&mut self.0) }
    }
}

/// The polynomials in some number of variables.
struct Ring {
    context: RawContext,
    variables: usize,
}

/// Always initialised in its ring's context. FLINT's structs hold no pointer to themselves, so they may move.
struct Polynomial<'a> {
    raw: RawPolynomial,
    ring: &'a Ring,
}

impl Ring {
    fn of(dense: &Dense) -> Self {
        let mut context = Opaque([0; _]);
        // SAFETY: there is room for a context.
        unsafe { (flint().fmpz_mpoly_ctx_init)(&mut context, dense.variables() as c_long, ORD_LEX) };
        Self { context, variables: dense.variables() }
    }

    fn zero(&self) -> Polynomial<'_> {
        let mut raw = Opaque([0; _]);
        // SAFETY: there is room for a polynomial.
        unsafe { (flint().fmpz_mpoly_init)(&mut raw, &self.context) };
        Polynomial { raw, ring: self }
    }

    fn write(&self, dense: &Dense) -> Polynomial<'_> {
        assert_eq!(dense.variables(), self.variables);
        let (mut poly, mut wide) = (self.zero(), Vec::new());
        for (coefficient, exponents) in dense.terms() {
            wide.clear();
            wide.extend(exponents.iter().copied().map(c_ulong::from));
            let coefficient = Coefficient::of(coefficient);
            // SAFETY: there is an exponent for each variable, and the terms come in FLINT's order.
            unsafe {
                (flint().fmpz_mpoly_push_term_fmpz_ui)(&mut poly.raw, &coefficient.0, wide.as_ptr(), &self.context);
            }
        }
        poly
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        // SAFETY: its polynomials borrow it, so they are gone.
        unsafe { (flint().fmpz_mpoly_ctx_clear)(&mut self.context) }
    }
}

impl Polynomial<'_> {
    fn read(&self) -> Dense {
        let Ring { context, variables } = self.ring;
        // SAFETY: the polynomial is of this context.
        let length = unsafe { (flint().fmpz_mpoly_length)(&self.raw, context) };
        let mut dense = Dense::with_capacity(*variables, length as usize);
        let (mut wide, mut exponents) = (vec![0; *variables], Vec::new());
        for index in 0..length {
            let mut coefficient = Coefficient(0);
            // SAFETY: the term exists, and there is room for an exponent of each variable.
            unsafe {
                (flint().fmpz_mpoly_get_term_coeff_fmpz)(&mut coefficient.0, &self.raw, index, context);
                (flint().fmpz_mpoly_get_term_exp_ui)(wide.as_mut_ptr(), &self.raw, index, context);
            }
            exponents.clear();
            exponents.extend(wide.iter().map(|exponent| u32::try_from(*exponent).expect("degrees are bounded")));
            dense.push(coefficient.into_ratio(), &exponents);
        }
        dense
    }
}

impl Drop for Polynomial<'_> {
    fn drop(&mut self) {
        // SAFETY: the polynomial is of this context, and is not used again.
        unsafe { (flint().fmpz_mpoly_clear)(&mut self.raw, &self.ring.context) }
    }
}

pub fn load() -> Result<(), String> {
    FLINT.as_ref().map(drop).map_err(String::clone)
}

pub fn start() {
    flint();
}

pub fn product(left: &Dense, right: &Dense) -> Dense {
    let ring = Ring::of(left);
    let mut product = ring.zero();
    // SAFETY: all three are of this context.
    unsafe { (flint().fmpz_mpoly_mul)(&mut product.raw, &ring.write(left).raw, &ring.write(right).raw, &ring.context) };
    product.read()
}

pub fn quotient(dividend: &Dense, divisor: &Dense) -> Option<Dense> {
    let ring = Ring::of(dividend);
    let (mut quotient, dividend, divisor) = (ring.zero(), ring.write(dividend), ring.write(divisor));
    // SAFETY: all three are of this context.
    let is_exact =
        unsafe { (flint().fmpz_mpoly_divides)(&mut quotient.raw, &dividend.raw, &divisor.raw, &ring.context) };
    (is_exact != 0).then(|| quotient.read())
}

pub fn factors(poly: &Dense) -> Vec<(Dense, u32)> {
    let ring = Ring::of(poly);
    let (mut found, context) = (Opaque([0; _]), &ring.context);
    // SAFETY: `found` is initialised first and cleared last, and each index is below its length.
    unsafe {
        (flint().fmpz_mpoly_factor_init)(&mut found, context);
        let succeeded = (flint().fmpz_mpoly_factor)(&mut found, &ring.write(poly).raw, context);
        assert!(succeeded != 0, "FLINT could not factor a polynomial");
        let factors = (0..(flint().fmpz_mpoly_factor_length)(&found, context)).map(|index| {
            let mut base = ring.zero();
            (flint().fmpz_mpoly_factor_swap_base)(&mut base.raw, &mut found, index, context);
            (base.read(), (flint().fmpz_mpoly_factor_get_exp_si)(&mut found, index, context) as u32)
        });
        let factors = factors.collect();
        (flint().fmpz_mpoly_factor_clear)(&mut found, context);
        factors
    }
}
