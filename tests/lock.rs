//! Symbolica's notice and lock, and signals to workers that stand still at it: none may leave an orphan or a held lock.

use std::env;
use std::fs::{self, File};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::support::{Folder, Running};

const NOTICE: &str = "You are running a restricted Symbolica instance";
const QUEUED: &str = "waiting for another cons";

/// Takes the engine's lock as another command would, so that a worker stands still at a known place.
fn hold_engine(folder: &Folder) -> File {
    folder.run("p.cons").exits(0);
    let lock = File::open("/tmp/cons-engine.lock").unwrap();
    lock.lock().unwrap();
    lock
}

/// The process ids of a command's workers of this kind.
fn workers(command: &Running, kind: &str) -> Vec<i32> {
    let parent = command.child.id().to_string();
    let is_worker = |process: &i32| {
        let line = fs::read_to_string(format!("/proc/{process}/cmdline")).unwrap_or_default();
        matches!(line.split('\0').collect::<Vec<_>>()[..], [_, "--internal-worker", own, _, of, ..] if own == kind && of == parent)
    };
    let processes = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    processes.filter(is_worker).collect()
}

/// One that has ended but is not yet reaped has no command line either.
fn is_gone(process: &i32) -> bool {
    fs::read(format!("/proc/{process}/cmdline")).unwrap_or_default().is_empty()
}

fn signal(process: i32, signal: i32) {
    // SAFETY: `kill` has no preconditions.
    assert_eq!(unsafe { libc::kill(process, signal) }, 0);
}

#[test]
fn the_licence_notice_goes_whole_to_standard_error_once() {
    let run = Folder::with_pendulum().run("p.cons p.cons p.cons").exits(0);
    assert!(!run.stdout.contains("Symbolica"));
    // With a key there is no notice.
    if env::var_os("SYMBOLICA_LICENSE").is_none() {
        assert_eq!(run.stderr.matches(NOTICE).count(), 1);
        assert_eq!(run.stderr.lines().filter(|line| line.starts_with(['┌', '│', '└'])).count(), 19);
    }
}

#[test]
fn waiting_for_the_engine_is_announced_and_not_charged_whatever_tmpdir_is() {
    let folder = Folder::with_pendulum();
    folder.write("free.cons", "particle p: mass 1, at x\nderive x''");
    let lock = hold_engine(&folder);
    let mut command = Running::start(folder.command("free.cons --time-limit 2").env("TMPDIR", folder.path("absent")));
    command.wait_for(QUEUED);
    sleep(Duration::from_millis(2100));
    drop(lock);
    command.finish().exits(0);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /proc")]
fn the_time_limit_covers_the_numerical_check() {
    let folder = Folder::with_pendulum();
    let lock = hold_engine(&folder);
    let mut command = Running::start(&mut folder.command("p.cons --time-limit 3"));
    command.wait_for(QUEUED);
    let checker = workers(&command, "checker")[0];
    signal(checker, libc::SIGSTOP);
    drop(lock);
    assert_eq!(command.finish().exits(3).says("time limit").stdout, "");
    assert!(is_gone(&checker));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /proc")]
fn a_killed_worker_is_an_error_and_frees_the_engine() {
    let folder = Folder::with_pendulum();
    for (death, message) in [(libc::SIGKILL, "the worker was killed"), (libc::SIGABRT, "the worker crashed")] {
        let lock = hold_engine(&folder);
        let mut command = Running::start(&mut folder.command("p.cons"));
        command.wait_for(QUEUED);
        signal(workers(&command, "engine")[0], death);
        assert_eq!(command.finish().exits(3).says(message).stdout, "");
        drop(lock);
    }
    folder.run("p.cons").exits(0);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /proc")]
fn workers_die_with_their_command() {
    let folder = Folder::with_pendulum();
    folder.write("out.txt", "good");
    for death in [libc::SIGTERM, libc::SIGKILL] {
        let _lock = hold_engine(&folder);
        let mut command = Running::start(&mut folder.command("p.cons -o out.txt"));
        command.wait_for(QUEUED);
        let children = [workers(&command, "engine")[0], workers(&command, "checker")[0]];
        signal(command.child.id() as i32, death);
        assert_eq!(command.finish().status, None);
        eventually(|| children.iter().all(is_gone));
    }
    assert_eq!((folder.read("out.txt"), folder.names().len()), ("good".into(), 2));
}

#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it never came to hold");
        sleep(Duration::from_millis(10));
    }
}
