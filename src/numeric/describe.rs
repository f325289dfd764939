//! States and numbers in words, for messages.

use super::mechanism::{Mechanism, STAND_IN_COEFFICIENTS};
use super::state::State;

const MOST_VALUES: usize = 36;

/// Six significant digits, without idle zeros.
pub fn brief(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    let plain = rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs());
    if plain { format!("{}", rounded + 0.0) } else { format!("{rounded:e}") }.replacen(
        '-',
        "−",
        usize::from(value < 0.0),
    )
}

impl Mechanism<'_> {
    /// The state as a `where` clause would give it.
    pub fn describe(&self, state: &State<f64>, with_start: bool, with_time: bool) -> String {
        let system = self.system;
        let value =
            |name: String, value: f64| format!("{name} = {}", brief(if value.abs() < 1e-30 { 0.0 } else { value }));
        let (parameters, coefficients) = state.constants.split_at(system.parameters.len());
        let mut parts: Vec<String> = system
            .parameters
            .iter()
            .zip(parameters)
            .map(|(each, own)| format!("{} = {}", each.name, brief(*own)))
            .collect();
        for (index, all) in coefficients.chunks(STAND_IN_COEFFICIENTS).enumerate().filter(|(i, _)| self.stood_in[*i]) {
            let function = &system.functions[index];
            let x = function.argument.as_symbol().map_or("t".to_owned(), ToString::to_string);
            let wave = |wave: &[f64]| format!(" + {} sin({} {x} + {})", brief(wave[0]), brief(wave[1]), brief(wave[2]));
            let waves = all[1..].chunks(3).map(wave).collect::<String>().replace("+ −", "− ");
            parts.push(format!("{}({x}) = {}{waves}", function.name, brief(all[0])));
        }
        let mut instant = |positions: &[f64], speeds: &[f64], when: &str| {
            for &index in &self.state {
                let name = self.coordinates[index];
                parts.extend([
                    value(format!("{name}{when}"), positions[index]),
                    value(format!("{name}′{when}"), speeds[index]),
                ]);
            }
        };
        if with_start && state.time != 0.0 {
            instant(&state.start_positions, &state.start_speeds, "(0)");
        }
        instant(&state.positions, &state.speeds, "");
        if with_start || with_time {
            parts.push(value("t".to_owned(), state.time));
        }
        if parts.len() > MOST_VALUES {
            let omitted = parts.len() - MOST_VALUES;
            parts.splice(MOST_VALUES / 2..MOST_VALUES / 2 + omitted, [format!("… ({omitted} more)")]);
        }
        parts.join(", ")
    }
}
