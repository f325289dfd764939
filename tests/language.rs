//! The examples of the language reference, and the bad inputs with what is said of each.

use std::fs;

use crate::support::{Folder, project};

#[test]
fn every_example_of_the_reference_holds() {
    let pages = fs::read_dir(project().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|own| own == "md") && !path.ends_with("tutorial.md"));
    let (text, folder) = (pages.map(|path| fs::read_to_string(path).unwrap()).collect::<String>(), Folder::new());
    let examples: Vec<_> = text.split("```cons\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() > 10);
    for (place, example) in examples.iter().enumerate() {
        assert!(example.contains("\nexpect "), "this example claims nothing:\n{example}");
        folder.write(&format!("example_{place:02}.cons"), example);
    }
    folder.run("check . --strict").exits(0);
}

/// The first line of each file gives its status, and perhaps its line: `# status 2: line 6; …`.
#[test]
fn every_bad_input_is_refused_as_its_first_line_says() {
    let mut paths: Vec<_> =
        fs::read_dir(project().join("tests/refusals")).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(project().join("snapshots/refusals"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();
    for path in paths {
        let (name, bytes) = (path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        let text = String::from_utf8_lossy(&bytes);
        let (status, rest) = text.strip_prefix("# status ").and_then(|rest| rest.split_once(": ")).expect(name);
        let folder = Folder::new();
        folder.write(name, &bytes);
        let mut run = folder.run(&format!("check {name} --memory-limit 1024")).exits(status.parse().unwrap());
        if let Some((line, _)) = rest.strip_prefix("line ").and_then(|rest| rest.split_once(';')) {
            run = run.says(&format!("{name}:{line}:"));
        }
        insta::assert_snapshot!(name.trim_end_matches(".cons"), errors(&run.stderr));
    }
}

/// Standard error from the first error on. Before it stand the engine's notice and any word of waiting.
fn errors(stderr: &str) -> &str {
    let start = if stderr.starts_with("error") { 0 } else { stderr.find("\nerror").map_or(0, |place| place + 1) };
    &stderr[start..]
}

/// A smooth rail takes nothing along itself, so the gradient must cancel m x″ as the engine finds it.
#[test]
fn a_force_on_a_placed_particle_is_the_gradient_by_its_position() {
    let functions = "sin cos tan cot sec csc atan sinh cosh tanh exp sqrt abs ln f"
        .split(' ')
        .map(|name| format!("{name}(2 + P[1]^2)"));
    let others = [
        "asin(sin(P[1]) / 2)",
        "acos(sin(P[1]) / 2)",
        "atan2(P[1], 1 + P[1]^2)",
        "m^P[1] / (1 + P[1]^2)",
        "sign(P[1])",
    ];
    let folder = Folder::new();
    for (place, energy) in functions.chain(others.map(String::from)).enumerate() {
        let model = format!("param m\nfunction f(u)\nparticle P: mass m, at (x, 0)\npotential P[2] x + {energy}");
        folder.write(&format!("energy_{place}.cons"), format!("{model}\nexpect reaction(P) = (0, x)"));
    }
    folder.write(
        "damper.cons",
        "param m, b\nparticle P: mass m, at (x, 0)\ndissipation b |(P - (0, t))'|^2 / 2\nexpect reaction(P) = (0, -b)",
    );
    folder.run("check .").exits(0);
}

#[test]
fn a_coupler_between_two_cranks_has_a_tension() {
    let linkage = "
        param m, M, l, g, k, F, d
        coord α, β
        particle A: mass m, at l (sin α, -cos α)
        particle B: mass M, at (d, 0) + l (sin β, -cos β)
        gravity (0, -g)
        potential k |A - B|^2 / 2
        dissipation |(A - B)'|^2
        force on (A + B)/2: (0, F)
        constraint bar: |A - B| = d
        chart θ: α = θ, β = θ
        expect tension(bar) = F (m - M) tan θ / (2 (M + m)) - k d
        expect (reaction(A) - reaction(bar, A)) × A = 0";
    Folder::new().run_with_input("check -", linkage).exits(0);
}
