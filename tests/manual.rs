//! The README and the pages of `docs/`: their commands run, their outputs are true, and their links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Folder, project};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(project().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages =
        docs.filter(|path| path.extension().is_some_and(|own| own == "md")).chain([project().join("README.md")]);
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Each with its language.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

/// With the files that the pages take for granted.
fn folder() -> Folder {
    let folder = Folder::new();
    folder
        .shell(
            "mkdir chapters; $0 examples pendulum | tee chapters/one.cons > pendulum.cons; $0 test chapters --update",
        )
        .exits(0);
    folder
}

/// A `text` block is part of the report of the `cons` block before it. The tutorial's blocks add up to one file.
#[test]
fn the_commands_run_and_the_reports_are_as_shown() {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut commands, mut reports) = (0, 0);
    for (path, page) in pages() {
        let is_tutorial = path.ends_with("tutorial.md");
        let (folder, mut source) = (if is_tutorial { Folder::new() } else { folder() }, String::new());
        for (language, block) in blocks(&page) {
            match language {
                "cons" if is_tutorial => {
                    source += block;
                    folder.write("sphere.cons", &source);
                }
                "cons" => source = block.to_owned(),
                "text" => {
                    let report = folder.run_with_input("derive -", &source).exits(0).stdout;
                    assert!(words(&report).contains(&words(block)), "{} shows\n{block}\nfor\n{report}", path.display());
                    reports += 1;
                }
                "sh" => {
                    for arguments in block.lines().filter_map(|line| line.strip_prefix("cons ")) {
                        let run = folder.shell(&format!("$0 {}", arguments.split(" | ").next().unwrap()));
                        assert_eq!(run.status, Some(0), "{}: cons {arguments}\n{}", path.display(), run.stderr);
                        commands += 1;
                    }
                }
                _ => {}
            }
        }
    }
    assert!(commands > 20 && reports > 3);
}

#[test]
#[ignore = "needs Python with SciPy"]
fn the_example_of_exported_python_runs() {
    let (page, folder) = (fs::read_to_string(project().join("docs/export.md")).unwrap(), folder());
    folder.write("example.py", blocks(&page).find(|(language, _)| *language == "python").unwrap().1);
    folder.shell("$0 export pendulum.cons -o pendulum.py && python3 example.py").exits(0);
}

#[test]
fn every_link_and_every_path_leads_somewhere() {
    let anchor = |heading: &str| {
        heading.to_lowercase().replace(' ', "-").replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
    };
    let has_anchor = |file: &Path, wanted: &str| {
        let page = prose(&fs::read_to_string(file).unwrap());
        page.lines()
            .filter_map(|line| line.strip_prefix('#'))
            .any(|own| anchor(own.trim_start_matches('#').trim()) == wanted)
    };
    let mut broken = Vec::new();
    for (path, page) in pages() {
        let page = prose(&page);
        let outside_code: String = page.split('`').step_by(2).collect();
        let links = outside_code.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            if !file.exists() || !heading.is_empty() && !has_anchor(&file, heading) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
        let folders = ["src/", "tests/", "benches/", "scripts/", "docs/", "derivations/", "editors/", "python/"];
        let quoted = page.split('`').skip(1).step_by(2).filter(|code| folders.iter().any(|own| code.starts_with(own)));
        broken
            .extend(quoted.filter(|own| !project().join(own).exists()).map(|own| format!("{}: {own}", path.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_page_subcommand_and_option_is_mentioned() {
    let (pages, folder) = (pages(), Folder::new());
    let (readme, manual) = (&pages.last().unwrap().1, pages.iter().map(|(_, page)| page.as_str()).collect::<String>());
    let links = pages
        .iter()
        .filter_map(|(path, _)| path.strip_prefix(project()).ok()?.to_str())
        .filter(|own| *own != "README.md");
    let mut missing: Vec<String> = links.filter(|link| !readme.contains(link)).map(str::to_owned).collect();
    let help = folder.run("--help").stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    for subcommand in listed.filter(|own| *own != "help") {
        let help = folder.run(&format!("{subcommand} --help")).exits(0).stdout;
        let options = help.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
        let options = options.filter(|word| word.starts_with("--") && *word != "--help").map(str::to_owned);
        missing.extend(options.chain([format!("cons {subcommand}")]).filter(|words| !manual.contains(words)));
    }
    assert!(missing.is_empty(), "{missing:#?}");
}
