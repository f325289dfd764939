//! The typeset formats, in the programs that set them.

use std::process::Command;

use crate::support::{Folder, PENDULUM, Run, derivations, project};

const HOSTILE: &str =
    r"50% of a_b & \input #1 $x$ <script>alert(1)</script> ~^| *bold* `code` @ref [link](url) // -- end";
const ACCENTED: &str = "Poincaré, Schrödinger, Čech, Łukasiewicz, Erdős, Wałęsa, Ångström, Gauß, θ and Ω";

pub fn tool(folder: &Folder, line: &str) -> Run {
    let mut words = line.split_whitespace();
    let output = Command::new(words.next().unwrap()).args(words).current_dir(folder.path("")).output();
    Run::from(output.unwrap_or_else(|error| panic!("{line}: {error}"))).exits(0)
}

/// Every worked derivation, and one whose formulas are far too long for a line, with its flags.
fn problems() -> Vec<(Folder, &'static str)> {
    let long = (project().join("derivations/pendulums/n_link_pendulum.cons"), "--set n=14");
    let notations = ["", "--notation dot", "--notation leibniz"].into_iter().cycle();
    let problem = |(path, flags)| {
        let folder = Folder::new();
        folder.write("p.cons", std::fs::read(path).unwrap());
        (folder, flags)
    };
    derivations().into_iter().zip(notations).chain([long]).map(problem).collect()
}

fn hostile() -> Folder {
    let folder = Folder::new();
    let names = "param é, v_max, Δx\nderive énergie = é v_max Δx T\n";
    let notes = format!("note \"{HOSTILE}\"\nnote \"{ACCENTED}\"\n");
    folder.write("p.cons", [&PENDULUM.replace("Planar pendulum", HOSTILE), names, &notes].concat());
    folder
}

/// The title and the note both come out as typed, however their lines were broken.
#[track_caller]
fn shows_hostile_text(page: &str) {
    let squeezed = |text: &str| text.replace(char::is_whitespace, "").replace('‘', "`");
    assert_eq!(squeezed(page).matches(&squeezed(HOSTILE)).count(), 2, "{page}");
}

#[track_caller]
fn pdflatex(folder: &Folder, name: &str) {
    latex(folder, "pdflatex", name);
}

#[track_caller]
pub fn latex(folder: &Folder, engine: &str, name: &str) {
    let log =
        tool(folder, &format!("{engine} -interaction=nonstopmode -halt-on-error -no-shell-escape {name}.tex")).stdout;
    let is_faulty = ["Overfull", "Missing character", "multiply defined"].iter().any(|fault| log.contains(fault));
    assert!(!is_faulty, "{log}\n{}", folder.read("p.cons"));
}

/// Typst does not warn of what passes the margin, so the place of each word is read from the page.
#[track_caller]
pub fn typst(folder: &Folder, name: &str) {
    assert_eq!(tool(folder, &format!("typst compile --ignore-system-fonts {name}.typ")).stderr, "");
    // In points: A4 less 2.5 cm on each side, with room for a stop that hangs over.
    let text = 68.0..528.0;
    let words = tool(folder, &format!("pdftotext -bbox {name}.pdf -")).stdout;
    let edge = |word: &str, side: &str| word.split(side).nth(1)?.split('"').nth(1)?.parse::<f64>().ok();
    let is_outside =
        |word: &&str| ["xMin", "xMax"].iter().any(|side| edge(word, side).is_some_and(|own| !text.contains(&own)));
    assert!(words.contains("xMax"));
    assert_eq!(words.lines().find(is_outside), None, "{}", folder.read("p.cons"));
}

#[test]
#[ignore = "needs pdfLaTeX"]
fn every_derivation_fits_its_page_in_pdflatex() {
    for (folder, flags) in problems() {
        folder.run(&format!("p.cons --steps --standalone -o p.tex {flags}")).exits(0);
        pdflatex(&folder, "p");
    }
}

#[test]
#[ignore = "needs pdfLaTeX"]
fn every_fragment_and_sheet_fits_the_standard_class() {
    for (folder, flags) in problems() {
        folder.run(&format!("p.cons -o p.tex {flags}")).exits(0);
        folder.run(&format!("p.cons --sheet -o sheet.tex {flags}")).exits(0);
        let notes = r"\documentclass[11pt]{article}\usepackage{amsmath}
            \begin{document}\input{p}\input{sheet}\end{document}";
        let has_figure = folder.read("p.tex").contains("tikz");
        folder.write("notes.tex", if has_figure { notes.replace("amsmath", "amsmath,tikz") } else { notes.to_owned() });
        pdflatex(&folder, "notes");
    }
}

#[test]
#[ignore = "needs latexmk"]
fn the_latexmk_recipe_keeps_notes_current_and_spares_a_tex_file_of_the_same_name() {
    let manual = std::fs::read_to_string(project().join("docs/lecture-notes.md")).unwrap();
    let recipe = manual.split("```perl\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let folder = Folder::new();
    folder.write("latexmkrc", recipe);
    let own = r"\documentclass{article}\usepackage{amsmath}\begin{document}Mine. \input{p.constex}\end{document}";
    folder.write("p.tex", own);
    let latexmk = r#"touch -t 200001010000 p.tex; PATH=$(dirname "$0"):$PATH latexmk -pdf -interaction=nonstopmode p"#;
    for title in ["First title", "Second title"] {
        folder.write("p.cons", PENDULUM.replace("Planar pendulum", title));
        folder.shell(latexmk).exits(0);
        assert!(folder.read("p.constex").contains(title) && folder.path("p.pdf").exists());
        assert_eq!(folder.read("p.tex"), own);
    }
    folder.write("p.cons", format!("{PENDULUM}expect T = 0"));
    assert_ne!(folder.shell(latexmk).status, Some(0));
}

#[test]
#[ignore = "needs pdfLaTeX and Poppler"]
fn text_stays_text_in_latex() {
    let folder = hostile();
    folder.run("p.cons --steps --standalone -o p.tex").exits(0);
    pdflatex(&folder, "p");
    shows_hostile_text(&tool(&folder, "pdftotext -layout p.pdf -").stdout);
}

#[test]
#[ignore = "needs pdfLaTeX and Poppler"]
fn macros_and_labels_work_in_the_authors_notes() {
    let folder = Folder::with_pendulum();
    folder.run("p.cons --macros -o macros.tex").exits(0);
    folder.run("p.cons --only T -o T.tex").exits(0);
    let notes = |name: &str| {
        let start = r"\documentclass{article}\usepackage{amsmath}\input{macros}\begin{document}\input{T}";
        format!(r"{start}See \eqref{{eq:p:T}}: $7 \cons{{{name}}}$\end{{document}}")
    };
    folder.write("notes.tex", notes("T"));
    pdflatex(&folder, "notes");
    pdflatex(&folder, "notes");
    tool(&folder, "pdftotext notes.pdf -").prints("See (1): 7m(g cos");
    folder.write("notes.tex", notes("T_9"));
    folder.shell("pdflatex -interaction=nonstopmode notes.tex").exits(1).prints("There is no result named T_9");
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn every_derivation_fits_its_page_in_typst() {
    for (folder, flags) in problems() {
        folder.run(&format!("p.cons --steps --standalone -o p.typ {flags}")).exits(0);
        typst(&folder, "p");
    }
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn text_stays_text_and_macros_work_in_typst() {
    let folder = hostile();
    folder.run("p.cons --steps -o p.typ").exits(0);
    folder.run("p.cons --macros -o macros.typ").exits(0);
    let notes = "#set math.equation(numbering: \"(1)\")\n#import \"macros.typ\": cons\n#include \"p.typ\"\n";
    folder.write("notes.typ", format!("{notes}See @eq:p:T: $7 #cons.at(\"T\")$"));
    tool(&folder, "typst compile --ignore-system-fonts notes.typ");
    let page = tool(&folder, "pdftotext -layout notes.pdf -").prints("Wałęsa").prints("See Equation").stdout;
    shows_hostile_text(&page);
}

/// The page after its scripts have run.
pub fn chromium_dom(folder: &Folder, page: &str) -> String {
    // Chromium will not start its sandbox for root.
    let sandbox = if tool(folder, "id -u").stdout.trim() == "0" { "--no-sandbox" } else { "" };
    let quiet =
        "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update";
    let line =
        format!("chromium --headless {sandbox} {quiet} --disable-sync --user-data-dir=profile --window-size=1200,900");
    tool(folder, &format!("{line} --dump-dom {page}")).stdout
}

/// What Chromium makes of `p.html`: its faults, then its text.
fn in_chromium(folder: &Folder) -> (String, String) {
    let probe = r#"<script>
        const all = (selector) => [...document.querySelectorAll(selector)];
        const faults = {
          malformed: all("mfrac, msub, msup, mover, msubsup").filter((it) => it.children.length != (it.localName == "msubsup" ? 3 : 2)).length,
          scripts: document.scripts.length - 1,
          requests: all("[src], [href]").length,
          flat: all("mfrac").filter((it) => it.children[0].getBoundingClientRect().top >= it.children[1].getBoundingClientRect().top).length,
          overflowing: all(".display, html").filter((it) => it.scrollWidth > it.clientWidth + 1).length,
          bare: all("math").length ? 0 : 1,
        };
        const found = Object.keys(faults).filter((fault) => faults[fault]);
        document.body.textContent = `«${found}»${document.body.innerText}`;
    </script>"#;
    folder.write("probe.html", folder.read("p.html").replace("</body>", &format!("{probe}</body>")));
    let dom = chromium_dom(folder, "probe.html");
    let (faults, text) = dom.split_once("<body>«").unwrap().1.split_once('»').unwrap();
    (faults.to_owned(), text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))
}

#[test]
#[ignore = "needs Chromium"]
fn every_derivation_is_set_in_chromium() {
    for (folder, flags) in problems() {
        folder.run(&format!("p.cons --steps --standalone -o p.html {flags}")).exits(0);
        assert_eq!(in_chromium(&folder).0, "", "{}", folder.read("p.cons"));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn text_stays_text_in_html() {
    let folder = hostile();
    folder.run("p.cons --steps --standalone -o p.html").exits(0);
    let (faults, text) = in_chromium(&folder);
    assert_eq!(faults, "");
    assert!(text.contains(ACCENTED));
    shows_hostile_text(&text);
}
