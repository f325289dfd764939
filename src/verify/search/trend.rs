//! Whether the least value of something is still drifting, over stretches of a motion that double in length.

/// A change is steady if it is at least this part of the one before. A steady fall gets to zero in the end.
const STEADY: f64 = 0.9;
/// A fall by this part of what is left is worth following too.
const NOTABLE: f64 = 0.05;
/// A value comes near zero if it gets within this part of its greatest.
const NEAR: f64 = 0.1;
/// The least values of a periodic motion agree to this part of the greatest.
const REPEATED: f64 = 1e-9;

#[derive(Clone, Debug, Default)]
pub struct Trend {
    /// The least value in each stretch, and its error.
    closed: Vec<(f64, f64)>,
    open: Option<(f64, f64)>,
    greatest: f64,
}

impl Trend {
    pub fn observe(&mut self, value: f64, noise: f64) {
        self.greatest = self.greatest.max(value);
        if value.is_finite() && self.open.is_none_or(|(least, _)| value < least) {
            self.open = Some((value, noise));
        }
    }

    pub fn close_stretch(&mut self) {
        self.closed.extend(self.open.take());
    }

    /// From the latest back, with zero for one that may be error.
    fn falls(&self) -> impl Iterator<Item = f64> {
        let fall = |pair: &[(f64, f64)]| Some(pair[0].0 - pair[1].0).filter(|it| it.abs() > pair[0].1.max(pair[1].1));
        self.closed.windows(2).rev().map(move |pair| fall(pair).unwrap_or(0.0))
    }

    fn is_steady(&self, direction: f64, stretches: usize) -> bool {
        let changes: Vec<f64> = self.falls().take(stretches).map(|fall| direction * fall).collect();
        changes.len() == stretches
            && changes.iter().all(|change| *change > 0.0)
            && changes.windows(2).all(|pair| pair[0] >= STEADY * pair[1])
    }

    /// The last value, if it is the least of all and has not yet come to zero.
    pub fn record(&self) -> Option<f64> {
        let (last, earlier) = self.closed.split_last()?;
        (last.0 > last.1 && earlier.iter().all(|other| other.0 > last.0)).then_some(last.0)
    }

    /// Whether it has been falling steadily towards zero for so many stretches.
    pub fn falls_steadily(&self, stretches: usize) -> bool {
        self.record().is_some() && self.is_steady(1.0, stretches)
    }

    /// The same on slighter evidence.
    pub fn may_be_falling(&self) -> bool {
        let mut falls = self.falls();
        let (last, before) = (falls.next().unwrap_or(0.0), falls.next().unwrap_or(0.0));
        last > 0.0 && self.record().is_some_and(|left| last >= (STEADY * before).min(NOTABLE * left))
    }

    /// A high power levels off just before its zero, and loses a good part of what is left in each stretch.
    pub fn is_closing_in(&self) -> bool {
        self.record().zip(self.falls().next()).is_some_and(|(left, fall)| fall >= left)
    }

    /// Whether its least value differs from stretch to stretch, as that of a sum of unrelated oscillations does.
    pub fn wanders(&self) -> bool {
        self.closed.last().is_some_and(|(least, noise)| least > noise)
            && self.falls().take(3).filter(|fall| fall.abs() > REPEATED * self.greatest).count() >= 2
    }

    pub fn is_near_zero(&self) -> bool {
        self.closed.last().is_some_and(|last| last.0 < NEAR * self.greatest)
    }

    /// A beat may ebb before it grows.
    pub fn is_changing_steadily(&self) -> bool {
        self.is_steady(-1.0, 2) || self.is_steady(1.0, 2)
    }
}

#[test]
fn a_secular_fall_is_told_from_one_that_levels_off() {
    let trend = |value: fn(f64) -> f64| {
        let mut trend = Trend::default();
        for stretch in 0..6 {
            trend.observe(value(f64::from(1 << stretch)), 1e-12);
            trend.close_stretch();
        }
        (trend.falls_steadily(3), trend.may_be_falling(), trend.is_changing_steadily())
    };
    assert_eq!(trend(|time| 1.0 - 1e-9 * time), (true, true, true));
    assert_eq!(trend(|time| 1.0 - 1e-3 * time.ln()), (true, true, true));
    assert_eq!(trend(|time| 1.0 + 1e-3 / time), (false, false, false));
    assert_eq!(trend(|time| 1.0 - 1e-15 * time), (false, false, false));
    assert_eq!(trend(|time| 1.0 + 1e-9 * time), (false, false, true));
}
