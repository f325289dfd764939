//! Where a warning shows, and what `--strict` makes of it.

use serde_json::Value;

use crate::support::{Folder, PENDULUM};

const UNUSED: &str = "warning: `k` is never used";

fn folder() -> Folder {
    let folder = Folder::with_pendulum();
    folder.write("w.cons", format!("{PENDULUM}param k\n"));
    folder
}

#[test]
fn a_warning_shows_everywhere_and_changes_no_status() {
    let folder = folder();
    let report = folder.run("derive w.cons").exits(0).says(UNUSED).stdout;
    assert!(report.trim_end().rsplit("\n\n").next().unwrap().contains("warning"), "{report}");
    folder.run("check w.cons").exits(0).says(UNUSED).prints("1 warning)");
    folder.run("export w.cons --to c").exits(0).says(UNUSED);
    let json: Value = serde_json::from_str(&folder.run("w.cons --format json").exits(0).stdout).unwrap();
    assert_eq!(json["warnings"][0]["labels"][0]["source"], "k");
    assert_eq!(json["errors"], Value::Array(Vec::new()));
}

#[test]
fn a_snapshot_leaves_warnings_out() {
    let folder = folder();
    folder.run("test p.cons w.cons --update").exits(0).says(UNUSED);
    folder.run("test w.cons").exits(0).says(UNUSED).prints("1 warning)");
    assert_eq!(folder.read("snapshots/w.snap"), folder.read("snapshots/p.snap"));
}

#[test]
fn strict_makes_a_warning_status_2() {
    let folder = folder();
    folder.run("derive p.cons --strict").exits(0);
    for command in ["derive", "check", "test --update", "simulate", "export --to c", "derive -o out.txt"] {
        folder.run(&format!("{command} w.cons --strict")).exits(2).says(UNUSED).says("--strict");
    }
    assert_eq!(folder.names(), ["p.cons", "w.cons"]);
    let json: Value = serde_json::from_str(&folder.run("w.cons --strict --format json").exits(2).stdout).unwrap();
    assert_eq!(
        (&json["warnings"][0]["message"], &json["errors"][0]["status"]),
        (&"`k` is never used".into(), &2.into())
    );
}
