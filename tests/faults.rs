//! Inputs on which a wrong answer is near at hand. The first line of each gives the right status, and why.

use std::fs;

use crate::support::{Folder, project};

/// `# status 1 or 3: …` allows either, and a line `# says WORDS` must show in the output.
fn fault_in(name: &str, text: &str) -> Option<String> {
    let (statuses, _) = text.strip_prefix("# status ").and_then(|rest| rest.split_once(':')).expect(name);
    let folder = Folder::new();
    folder.write(name, text);
    let run = folder.run(&format!("derive {name}"));
    let output = run.stdout + run.stderr.as_str();
    let has_status = statuses.split(" or ").any(|status| status.parse().ok() == run.status);
    // An error quotes the file, so its own comments do not count.
    let said = |words: &str| output.lines().any(|line| line.contains(words) && !line.contains("# s"));
    let says_all = text.lines().filter_map(|line| line.strip_prefix("# says ")).all(said);
    (!has_status || !says_all).then(|| format!("{name} ends with {:?}:\n{output}", run.status))
}

#[test]
#[ignore = "`make sweep` runs it"]
fn sweep_every_file_does_what_its_first_line_says() {
    let folder = project().join("tests/faults");
    let names = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names = names.filter(|name| name.ends_with(".cons"));
    let faults: Vec<_> =
        names.filter_map(|name| fault_in(&name, &fs::read_to_string(folder.join(&name)).unwrap())).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn last_row(name: &str, options: &str) -> Vec<f64> {
    let folder = Folder::new();
    fs::copy(project().join("tests/faults/other").join(name), folder.path("p.cons")).unwrap();
    let rows = folder.run(&format!("simulate p.cons {options}")).exits(0).stdout;
    rows.lines().last().unwrap().split(',').map(|value| value.parse().unwrap()).collect()
}

#[test]
fn a_simulation_feels_a_short_pulse_and_a_narrow_barrier() {
    let is_near = |row: Vec<f64>, wanted: [f64; 3]| row.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(is_near(last_row("simulate_misses_pulse.cons", "--until 10 --step 0.1"), [10.0, 8.8623, 1.7725]));
    assert!(is_near(last_row("simulate_through_barrier.cons", "--until 80"), [80.0, -42.710, -1.0]));
}

#[test]
#[ignore = "needs Python with NumPy"]
fn exported_equations_are_finite_where_a_link_lies_along_an_axis() {
    let folder = Folder::new();
    fs::copy(project().join("tests/faults/other/export_nan_at_regular_pose.cons"), folder.path("p.cons")).unwrap();
    folder.run("export p.cons -o chain.py").exits(0);
    let script = "import chain, numpy as np
angles = np.array([0, 0.5, 1])
pose = np.column_stack([np.cos(angles).cumsum(), np.sin(angles).cumsum(), angles]).ravel()
assert np.allclose(chain.rhs(0, np.append(pose, np.zeros(9)), 1, 1, 10)[9:11], [0, -10])";
    folder.write("use.py", script);
    folder.shell("python3 use.py").exits(0);
}
