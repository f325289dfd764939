//! `cons test`, and the snapshots of `derivations/`.

use std::fs;

use cons::Deriver;

use crate::support::{CONS, Folder, PENDULUM, Run, SLOW, TENSION, derivations, project};

/// With the pendulum's snapshot recorded.
fn recorded() -> Folder {
    let folder = Folder::with_pendulum();
    folder.run("test p.cons --update").exits(0).prints("1 written");
    folder
}

/// The same text in the same files as `cons test derivations`, which also rewrites them with `--update`.
#[test]
#[ignore = "`make sweep` runs it"]
fn sweep_derivations_match_their_snapshots() {
    let deriver = Deriver::new(CONS);
    let mut settings = insta::Settings::clone_current();
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for path in derivations() {
        let place = path.strip_prefix(project()).unwrap();
        let derivation = deriver.derive(place.to_str().unwrap(), fs::read(&path).unwrap());
        let text = derivation.unwrap_or_else(|error| panic!("{error}")).snapshot();
        settings.set_snapshot_path(project().join("snapshots").join(place.parent().unwrap()));
        settings.bind(|| insta::assert_snapshot!(place.file_stem().unwrap().to_str().unwrap(), text));
    }
}

#[test]
#[ignore = "takes minutes unless it is optimised"]
fn the_slow_derivations_match_their_snapshots() {
    let files = SLOW.map(|name| format!("derivations/mechanisms/{name}")).join(" ");
    let mut command = Folder::new().command(&format!("test {files} --time-limit 900"));
    Run::from(command.current_dir(project()).output().unwrap()).exits(0).prints("2 passed");
}

/// `tests/released` holds files and snapshots as version 0.1.0 had them. They are never to be edited or recorded anew.
#[test]
fn released_files_still_match_their_released_snapshots() {
    let mut command = Folder::new().command("test .");
    let run = Run::from(command.current_dir(project().join("tests/released")).output().unwrap());
    assert!(!run.exits(0).prints("16 passed; 0 failed").stdout.contains("orphaned"));
}

#[test]
fn a_missing_snapshot_fails_until_it_is_recorded() {
    let folder = Folder::with_pendulum();
    folder.run("test .").exits(1).prints("snapshots/p.snap is missing");
    assert_eq!(folder.names(), ["p.cons"]);
    folder.run("test . --update").exits(0);
    assert!(folder.read("snapshots/p.snap").contains(&format!("\nT = {TENSION}\n")));
    folder.run("test p.cons").exits(0).prints("test result: ok. 1 passed; 0 failed");
}

#[test]
fn comments_and_line_ends_change_nothing() {
    let folder = recorded();
    folder.write("p.cons", format!("# A new first line.\n{PENDULUM}"));
    folder.write("snapshots/p.snap", folder.read("snapshots/p.snap").replace('\n', "\r\n"));
    folder.run("test p.cons").exits(0);
}

#[test]
fn the_diff_tells_value_from_form() {
    let folder = recorded();
    let stored = folder.read("snapshots/p.snap");
    for (new, old, verdict) in [
        (TENSION, "m g cos θ + m l θ′²", "T changed only its form"),
        (TENSION, "m (l θ′² − g y / l)", "T changed only its form"),
        (TENSION, "m (g cos θ − l θ′²)", "T changed its value"),
        (TENSION, "1.000001 m (g cos θ + l θ′²)", "T changed its value"),
        (TENSION, "(m g, 0)", "T changed its value"),
        (TENSION, "k g", "cannot be evaluated"),
        ("m l θ₀′²", "m l θ₀′ θ₀′", "T [initial values] changed only its form"),
        ("m l θ₀′²", "m l θ′²", "T [initial values] changed its value"),
    ] {
        folder.write("snapshots/p.snap", stored.replace(new, old));
        folder.run("test p.cons").exits(1).prints("    - T ").prints(old).prints("    + T ").prints(verdict);
    }
}

#[test]
fn a_stored_formula_is_read_with_its_own_intermediates() {
    let folder = recorded();
    let stored = folder.read("snapshots/p.snap").replace(TENSION, "m D₁");
    for (definition, verdict) in [("g cos θ + l θ′²", "T changed only its form"), ("g cos θ", "T changed its value")]
    {
        folder.write("snapshots/p.snap", format!("{stored}let D₁ = {definition}\n"));
        folder.run("test p.cons").exits(1).prints(verdict);
    }
}

#[test]
fn update_never_records_a_failure() {
    let folder = recorded();
    let stored = folder.read("snapshots/p.snap");
    folder.write("p.cons", PENDULUM.replace("tension(rod)", "2 tension(rod)"));
    folder.run("test p.cons --update").exits(1).says("p.cons:8");
    assert_eq!(folder.read("snapshots/p.snap"), stored);
}

#[test]
fn equal_names_do_not_collide_and_orphans_are_reported() {
    let folder = Folder::new();
    folder.write("book/one/p.cons", PENDULUM);
    folder.write("book/two/p.cons", PENDULUM.replace("Planar", "Other"));
    folder.run("test book --update --snapshots kept").exits(0).prints("2 written");
    folder.write("kept/book/foreign.snap", "another tool's");
    assert!(!folder.run("test book --snapshots kept").exits(0).stdout.contains("orphaned"));
    fs::remove_dir_all(folder.path("book/two")).unwrap();
    folder.run("test book --snapshots kept").exits(0).prints("orphaned kept/book/two/p.snap").prints("1 orphaned");
    assert!(!folder.run("test book/one --snapshots kept").exits(0).stdout.contains("orphaned"));
}

#[test]
fn a_snapshot_that_cannot_be_used_fails_with_its_cause() {
    let folder = recorded();
    folder.write("snapshots/p.snap", folder.read("snapshots/p.snap").replace("format 1", "format 99"));
    folder.run("test p.cons").exits(1).prints("has format 99");
    folder.write("snapshots/p.snap", [0xff, 0]);
    folder.run("test p.cons").exits(1).prints("is damaged");
    folder.run("test p.cons --update --snapshots p.cons").exits(2).says("p.cons/p.snap");
}
