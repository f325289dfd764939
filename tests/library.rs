//! The library, as another crate uses it.

use std::time::Duration;

use cons::{Deriver, Format, Limits};

use crate::support::{CONS, PENDULUM, TENSION};

#[test]
fn a_derivation_gives_its_forms_and_its_report() {
    let derivation = Deriver::new(CONS).derive("p.cons", PENDULUM).unwrap();
    assert_eq!(derivation.forms("T").unwrap()[0], TENSION);
    assert_eq!(derivation.forms("U"), None);
    assert_eq!(derivation.definitions(), []);
    assert!(derivation.render(Format::Latex).unwrap().contains(r"\cos"));
}

#[test]
fn an_error_has_the_message_and_status_of_the_command() {
    let deriver = Deriver::new(CONS);
    let hasty = deriver.clone().limits(Limits { time: Duration::ZERO, ..Limits::default() });
    for (deriver, text, status, message) in [
        (&deriver, format!("{PENDULUM}expect T = 0"), 1, "p.cons:9"),
        (&deriver, "partical".into(), 2, "p.cons:1"),
        (&hasty, PENDULUM.into(), 3, "time limit"),
        (&Deriver::new("/absent/cons"), PENDULUM.into(), 3, "/absent/cons"),
    ] {
        let error = deriver.derive("p.cons", text).unwrap_err();
        assert_eq!(error.exit_status(), status);
        assert!(error.to_string().contains(message), "{error}");
    }
}
