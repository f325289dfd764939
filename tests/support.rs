//! Running the command as a user does.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Output, Stdio};

use tempfile::TempDir;

pub const CONS: &str = env!("CARGO_BIN_EXE_cons");

pub const PENDULUM: &str = r#"system "Planar pendulum"
param m, l, g
particle bob: mass m, at (x, y)
gravity (0, -g)
constraint rod: x^2 + y^2 = l^2
chart θ: x = l sin θ, y = -l cos θ
derive T = tension(rod)
expect T = m (g cos θ + l θ'^2)
"#;

pub const TENSION: &str = "m (g cos θ + l θ′²)";

/// How a command ended.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} on standard output:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} on standard error:\n{}", self.stderr);
        self
    }
}

/// An empty working folder.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the pendulum in `p.cons`.
    pub fn with_pendulum() -> Self {
        let folder = Self::new();
        folder.write("p.cons", PENDULUM);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// What the folder itself holds, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `cons` with these arguments, split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(CONS);
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Run {
        let mut child = self.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// A shell script, in which `$0` is `cons`.
    pub fn shell(&self, script: &str) -> Run {
        Command::new("sh").args(["-c", script, CONS]).current_dir(&self.0).output().unwrap().into()
    }
}

/// A command that is still at work. It is killed if the test ends first.
pub struct Running {
    pub child: Child,
    stderr: Lines<BufReader<ChildStderr>>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap()).lines();
        Self { child, stderr }
    }

    /// Reads standard error up to the next line that has this text.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        assert!(self.stderr.any(|line| line.unwrap().contains(text)), "it ended without saying {text:?}");
    }

    pub fn finish(mut self) -> Run {
        let stderr = self.stderr.by_ref().map(|line| line.unwrap() + "\n").collect();
        let mut stdout = String::new();
        self.child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        Run { status: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Their claims take minutes in a build that is not optimised.
pub const SLOW: [&str; 2] = ["rattleback.cons", "whipple_bicycle.cons"];

/// Every file in `derivations/` but the slow ones, sorted.
pub fn derivations() -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(project().join("derivations")).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| !SLOW.iter().any(|name| path.ends_with(name)));
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "cons")).collect()
}
