//! The examples of the language reference, and the bad inputs with what is said of each.

use std::fs;

use crate::support::{Folder, project};

#[test]
fn every_example_of_the_reference_holds() {
    let page = fs::read_to_string(project().join("docs/language.md")).unwrap();
    let folder = Folder::new();
    let examples: Vec<_> = page.split("```cons\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() > 10);
    for (place, example) in examples.iter().enumerate() {
        assert!(example.contains("\nexpect "), "this example claims nothing:\n{example}");
        folder.write(&format!("example_{place:02}.cons"), example);
    }
    folder.run("check .").exits(0);
}

/// The first line of each file gives its status, and perhaps its line: `# status 2: line 6; …`.
#[test]
fn every_bad_input_is_refused_as_its_first_line_says() {
    let mut paths: Vec<_> = fs::read_dir(project().join("tests/refusals")).unwrap().map(|entry| entry.unwrap().path()).collect();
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
