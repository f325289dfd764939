//! Limits, and streams that fail: none may leave a damaged file.

use std::time::Duration;
use std::{fs, io};

use cons::{Deriver, Format, Limits};

use crate::support::{CONS, Folder, PENDULUM, Run, Running, TENSION, project};

#[test]
fn eight_commands_at_once_all_succeed() {
    let folder = Folder::with_pendulum();
    let commands: Vec<_> = (0..8).map(|_| Running::start(&mut folder.command("p.cons"))).collect();
    for command in commands {
        command.finish().exits(0).prints(TENSION);
    }
}

#[test]
#[cfg(feature = "flint")]
fn flint_has_no_notice_and_waits_for_no_lock() {
    // Whoever has Symbolica's lock, this test or another program, it is taken.
    let _lock = fs::File::open("/tmp/cons-engine.lock").inspect(|lock| drop(lock.try_lock()));
    assert_eq!(Folder::with_pendulum().run("check p.cons p.cons").exits(0).stderr, "");
}

#[test]
fn a_limit_names_the_step_that_ran_out_and_spares_the_other_files() {
    let folder = Folder::with_pendulum();
    fs::copy(project().join("derivations/pendulums/n_link_pendulum.cons"), folder.path("chain.cons")).unwrap();
    folder.run("chain.cons --set n=200 --time-limit 0.02").exits(3).says("time limit of 0.02 s ran out at this step: ");
    let run = folder.run("check p.cons chain.cons --memory-limit 1").exits(3).prints("0 passed; 2 failed");
    assert_eq!(run.stderr.matches("memory limit of 1 MiB was reached at this step: ").count(), 2);
    folder.run("p.cons").exits(0);
}

/// The worker here is `cons` behind a script, which never answers for the stage that writes the text.
#[test]
fn the_time_limit_covers_rendering() {
    let folder = Folder::new();
    folder.write("worker", format!("[ \"$2\" = renderer ] && exec sleep 600\nexec '{CONS}' \"$@\"\n"));
    folder.shell("{ echo '#!/bin/sh'; cat worker; } > stalling; chmod +x stalling").exits(0);
    let limits = Limits { time: Duration::from_secs(5), ..Limits::default() };
    let derivation = Deriver::new(folder.path("stalling")).limits(limits).derive("p.cons", PENDULUM).unwrap();
    let error = derivation.render(Format::Latex).unwrap_err();
    assert!(error.exit_status() == 3 && error.to_string().contains("time limit"), "{error}");
}

#[test]
fn equal_results_get_labels_and_names_of_their_own_in_linear_space() {
    let folder = Folder::new();
    fs::copy(project().join("tests/faults/other/rendering_escapes_time_limit.cons"), folder.path("p.cons")).unwrap();
    for (command, last) in [("derive -f latex", "{eq:p:x_ddot-2000}"), ("export --to c", "x_ddot_2000(")] {
        let text = |n: usize| folder.run(&format!("{command} p.cons --set n={n}")).exits(0).stdout;
        let (short, long) = (text(500), text(2000));
        assert!(long.contains(last) && long.len() < 5 * short.len(), "{command}");
    }
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let folder = Folder::with_pendulum();
    folder.write("wrong.cons", folder.read("p.cons") + "expect T = 0");
    for (arguments, status) in [("p.cons", 0), ("check p.cons wrong.cons", 1), ("examples", 0), ("watch p.cons", 0)] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let output = folder.command(arguments).stderr(writer.try_clone().unwrap()).stdout(writer).output();
        Run::from(output.unwrap()).exits(status);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /dev/full")]
fn a_full_device_is_an_error() {
    let folder = Folder::with_pendulum();
    folder.shell(r#""$0" p.cons > /dev/full"#).exits(2).says("cannot write to standard output: No space left");
    folder.run("p.cons -o /dev/full").exits(2).says("cannot write /dev/full: No space left");
    folder.shell(r#""$0" p.cons 2> /dev/full"#).exits(0).prints(TENSION);
}

#[test]
fn a_write_that_fails_midway_leaves_the_old_file_and_no_draft() {
    let folder = Folder::with_pendulum();
    folder.write("out.tex", "good");
    folder.shell(r#"ulimit -f 1; "$0" p.cons --steps --standalone -o out.tex"#).exits(2).says("cannot write out.tex");
    assert_eq!((folder.read("out.tex"), folder.names().len()), ("good".into(), 2));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs ulimit -v")]
fn one_gib_of_address_space_is_enough() {
    Folder::with_pendulum().shell(r#"ulimit -v 1048576; "$0" check p.cons p.cons p.cons"#).exits(0);
}

#[test]
fn an_endless_input_is_refused() {
    Folder::new().run("/dev/zero").exits(3);
}
