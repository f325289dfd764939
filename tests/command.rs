//! `derive`, `check` and the small subcommands.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;

use crate::support::{Folder, PENDULUM, Run, Running, TENSION, derivations};

fn refuted() -> String {
    format!("{PENDULUM}expect T = m g\n")
}

fn json_lines(run: &Run) -> Vec<Value> {
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_bare_file_and_standard_input_are_derived_too() {
    let folder = Folder::with_pendulum();
    let report = folder.run("derive p.cons").exits(0).prints(TENSION).stdout;
    assert_eq!(folder.run("p.cons").exits(0).stdout, report);
    assert_eq!(folder.run("--color never --format text p.cons").exits(0).stdout, report);
    assert_eq!(folder.run_with_input("-", PENDULUM).exits(0).stdout, report);
}

#[test]
fn bad_usage_is_status_2_with_a_way_out() {
    let folder = Folder::with_pendulum();
    for (arguments, advice) in [
        ("", "Usage"),
        ("chek p.cons", "'check'"),
        ("absent.cons", "cannot read absent.cons"),
        ("p.cons --set n", "n=10"),
        ("p.cons --set n=1.5", "whole number"),
        ("p.cons --time-limit -1", "positive"),
        ("p.cons --time-limit nan", "positive"),
        ("p.cons --only U", "the results are T"),
        ("p.cons -o p.pdf", "--format"),
        ("p.cons -o p.cons --format text", "overwrite"),
        ("p.cons -o absent/p.txt", "cannot write absent/p.txt"),
        ("test -", "cons check -"),
        ("watch absent.cons", "cannot watch"),
        ("examples planer_pendulum", "planar_pendulum"),
    ] {
        assert_eq!(folder.run(arguments).exits(2).says(advice).stdout, "");
    }
    assert_eq!((folder.names(), folder.read("p.cons")), (vec!["p.cons".into()], PENDULUM.into()));
}

#[test]
fn only_takes_any_spelling_of_a_name_or_its_stem() {
    let folder = Folder::new();
    folder.write("p.cons", format!("{PENDULUM}derive λ₁ = multiplier(rod)\nderive λ₂ = 2 λ₁\n"));
    for (only, expected) in [("lambda_1", "λ₁"), ("λ2,T", "T λ₂"), ("\\lambda", "λ₁ λ₂"), ("λ[2]", "λ₂")]
    {
        let report = json_lines(&folder.run(&format!("p.cons -f json --only {only}")).exits(0)).remove(0);
        let names: Vec<_> = report["results"].as_array().unwrap().iter().map(|r| r["name"].as_str().unwrap()).collect();
        assert_eq!(names.join(" "), expected);
    }
}

#[test]
fn the_last_set_overrides_a_const() {
    let text = "const n = 1\nparticle p: mass n, at x\nforce on p: 1\nexpect x'' = 1/3\n";
    Folder::new().run_with_input("check -", text).exits(1);
    Folder::new().run_with_input("check - --set n=2 --set n=3", text).exits(0);
}

#[test]
fn among_several_files_set_goes_to_those_with_the_const() {
    let folder = Folder::with_pendulum();
    folder.write("n.cons", "const n = 1\nparticle p: mass n, at x\nforce on p: 1\nexpect x'' = 1/3\n");
    folder.write("k.cons", "const k[1] = 1\nparticle p: mass k[1], at x\nforce on p: 1\nexpect x'' = 1/5\n");
    for command in ["check .", "derive .", "check -f json k.cons p.cons n.cons", "test . --update"] {
        folder.run(&format!("{command} --set n=3")).exits(1).says("k.cons:4");
        folder.run(&format!("{command} --set n=3 --set k_1=5")).exits(0);
        let run = folder.run(&format!("{command} --set n=3 --set links=2")).exits(2).says("no `const links`");
        assert_eq!(run.stdout, "");
    }
    folder.run_with_input("check p.cons - --set n=3", &folder.read("n.cons")).exits(0).prints("2 passed");
    folder.run("check p.cons --set n=3").exits(2).says("no `const n`");
}

#[test]
fn output_takes_its_format_from_the_extension_and_keeps_links_and_permissions() {
    let folder = Folder::with_pendulum();
    folder.write("real", "old");
    fs::set_permissions(folder.path("real"), Permissions::from_mode(0o640)).unwrap();
    symlink("real", folder.path("link.tex")).unwrap();
    assert_eq!(folder.run("p.cons -o link.tex").exits(0).stdout, "");
    assert_eq!(folder.read("real"), folder.run("p.cons --format latex").stdout);
    assert!(folder.path("link.tex").is_symlink());
    assert_eq!(folder.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_failure_leaves_the_output_as_it_was() {
    let folder = Folder::new();
    folder.write("out.txt", "good");
    folder.run_with_input("- -o out.txt", &refuted()).exits(1).says("<stdin>:9");
    folder.run_with_input("- -o out.txt", "partical").exits(2).says("out.txt was not written");
    assert_eq!(folder.read("out.txt"), "good");
}

#[test]
fn one_bad_file_stops_no_other() {
    let folder = Folder::new();
    folder.write("book/a.cons", "partical");
    folder.write("book/b/c.cons", refuted());
    folder.write("book/d.cons", PENDULUM);
    folder.write("book/.#d.cons", "an editor's lock");
    folder.write("empty/notes.txt", "");
    let run = folder.run("check empty book").exits(2).says("book/a.cons:1").says("book/b/c.cons:9");
    let expected = ["empty ... ERROR", "book/a.cons ... ERROR", "book/b/c.cons ... FAILED", "book/d.cons ... ok"];
    for (line, expected) in run.stdout.lines().zip(expected) {
        assert!(line.starts_with(&format!("check {expected}")), "{line}");
    }
    run.prints("1 passed; 3 failed");
    folder.run("book").exits(2).prints(TENSION);
}

#[test]
fn json_has_one_line_for_each_file_errors_included() {
    let folder = Folder::with_pendulum();
    folder.write("bad.cons", "param m\npartical");
    for subcommand in ["derive", "check"] {
        let lines =
            json_lines(&folder.run(&format!("{subcommand} bad.cons p.cons absent.cons --format json")).exits(2));
        assert_eq!(lines.len(), 3);
        assert_eq!(lines[0]["errors"][0]["line"], 2);
        assert_eq!(lines[1]["results"][0]["forms"][0]["text"], TENSION);
        assert!(lines[2]["errors"][0]["message"].as_str().unwrap().contains("absent.cons"));
    }
}

#[test]
fn colour_is_for_terminals_and_those_who_ask() {
    let folder = Folder::new();
    folder.write("bad.cons", "partical");
    let coloured = |arguments: &str, variables: &[&str]| {
        let run = Run::from(folder.command(arguments).envs(variables.iter().map(|name| (name, "1"))).output().unwrap());
        [run.stdout.contains('\x1b'), run.stderr.contains('\x1b')]
    };
    assert_eq!(coloured("check bad.cons", &[]), [false; 2]);
    assert_eq!(coloured("check bad.cons", &["CLICOLOR_FORCE"]), [true; 2]);
    assert_eq!(coloured("check bad.cons", &["CLICOLOR_FORCE", "NO_COLOR"]), [false; 2]);
    assert_eq!(coloured("check bad.cons --color always", &["NO_COLOR"]), [true; 2]);
}

#[test]
fn every_derivation_is_built_in() {
    let folder = Folder::new();
    let list = folder.run("examples").exits(0).prints("Atwood machine").stdout;
    for path in derivations() {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(list.contains(&format!("  {name} ")), "{name}");
        assert_eq!(folder.run(&format!("examples {name}")).exits(0).stdout, fs::read_to_string(&path).unwrap());
    }
}

#[test]
fn completions_and_the_manual_know_the_options() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish"] {
        folder.run(&format!("completions {shell}")).exits(0).prints("time-limit");
    }
    folder.run("manual").exits(0).prints(".TH cons 1").prints("EXIT STATUS").prints(r"\-\-update");
}

#[test]
fn watch_follows_saves_and_keeps_the_last_good_output() {
    let folder = Folder::with_pendulum();
    let mut watch = Running::start(&mut folder.command("watch p.cons -o out.txt"));
    watch.wait_for("is derived");
    let first = folder.read("out.txt");
    assert!(first.contains(TENSION));

    folder.write("p.cons", "partical");
    watch.wait_for("has errors");
    assert_eq!(folder.read("out.txt"), first);

    folder.write("draft", PENDULUM.replace("Planar pendulum", "Saved by renaming"));
    fs::rename(folder.path("draft"), folder.path("p.cons")).unwrap();
    watch.wait_for("is derived");
    assert!(folder.read("out.txt").contains("Saved by renaming"));
    // This would queue for ever if an idle watch held the engine.
    folder.run("p.cons").exits(0);
}
