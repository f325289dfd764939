//! Whether `2 m` is twice the mass m or two metres.
//!
//! The file is first lowered on trial, with a new symbol in place of the words after each such number. Inference then
//! gives that symbol the dimension which its surroundings demand.

use std::collections::BTreeSet;

use super::infer::Inference;
use super::record::{UnitRecord, stand_in};
use crate::diagnostic::{Span, Warning};
use crate::expr::Expr;
use crate::model::facts::FactCache;
use crate::model::system::System;
use crate::resolve::{File, Log, Measured, USUAL_NAMES};
use crate::units::unit_text;

enum Reading {
    Product,
    Unit,
    Undecided,
}

/// Gives the first word of each that is a unit, and warns of the products that may have been meant as one.
/// The system, the record and the facts are those of the trial.
pub fn read_measures(
    file: &File,
    system: &System,
    record: &UnitRecord,
    facts: &mut FactCache,
    log: &mut Log,
) -> BTreeSet<Span> {
    let mut inference = Inference::new(system, record, facts);
    inference.check(system);
    let products = record.open_measures.iter().flatten();
    let mut open: Vec<_> = products.map(|(span, product)| (*span, product, &file.measures[span])).collect();
    // Those that can be no unit are products, and tell the dimensions of their names, as `mass 2 m` does.
    open.retain(|(span, product, measured)| {
        let wanted = inference.of_name(&stand_in(*span));
        let may_be_unit = inference.unknowns.are_equal(&wanted, &measured.unit.dimension) != Some(false);
        if !may_be_unit && let Some(found) = inference.of(product) {
            inference.unknowns.equate(&wanted, &found);
        }
        may_be_unit
    });
    let (mut units, mut products) = (BTreeSet::new(), Vec::new());
    for (span, product, measured) in open {
        let is_plain = measured.is_given && ["kg", "g", "m"].contains(&file.quote(measured.words).as_str());
        match reading(&mut inference, span, product, measured) {
            Reading::Unit if file.has_later_notation || is_plain => _ = units.insert(span),
            reading => products.push((measured, reading)),
        }
    }
    let has_units = file.has_later_notation && (record.has_measurements || !units.is_empty());
    products.into_iter().for_each(|(measured, reading)| report(file, measured, reading, has_units, log));
    units
}

/// Of words that their surroundings allow to be the unit.
fn reading(inference: &mut Inference, first_word: Span, product: &Expr, measured: &Measured) -> Reading {
    let wanted = inference.of_name(&stand_in(first_word));
    let fits_unit = inference.unknowns.are_equal(&wanted, &measured.unit.dimension) == Some(true);
    // A product of `const`s is a bare number, which takes any unit.
    let found = inference.of(product).filter(|_| !inference.is_bare(product));
    match found.and_then(|found| inference.unknowns.are_equal(&wanted, &found)) {
        Some(true) => Reading::Product,
        Some(false) if fits_unit => Reading::Unit,
        _ => Reading::Undecided,
    }
}

/// `has_units` says whether other numbers of the file have them.
fn report(file: &File, measured: &Measured, reading: Reading, has_units: bool, log: &mut Log) {
    let (span, is_given, unit) = (measured.span, measured.is_given, unit_text(&measured.unit.dimension));
    let (written, words) = (file.quote(span), file.quote(measured.words));
    let product = format!("{}{}", file.quote(Span { end: measured.words.start, ..span }), measured.product);
    let bracketed = format!("{} [{words}]", file.quote(Span { end: measured.words.start, ..span }).trim_end());
    let hint = format!("for the unit, write `{bracketed}`");
    let message = format!("`{written}` is read as the product `{product}`, not as a number in {words}");
    let warning = Warning::new(message, span).hint(&hint).hint(format!("for the product, write `{product}`"));
    let warning = warning.replacement(bracketed);
    match reading {
        Reading::Unit => log.warn_of_reading(warning.remark(format!("this must be in {unit}"))),
        Reading::Undecided if USUAL_NAMES.contains(&words.as_str()) => {}
        Reading::Undecided if is_given || has_units && !words.contains(' ') || words == "kg" => {
            log.warn_of_reading(warning)
        }
        Reading::Undecided | Reading::Product => {}
    }
}
