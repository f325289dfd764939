//! Handouts: routes, sheets and figures, and fragments in other people's documents.

use std::fs;

use crate::support::{Folder, PENDULUM, derivations, project};
use crate::typesetting::{latex, tool, typst};

const METHODS: [&str; 4] = ["multipliers", "lagrange", "newton", "hamilton"];

/// With the handouts in `h/`, and the pendulum.
fn folder() -> Folder {
    let folder = Folder::with_pendulum();
    for entry in fs::read_dir(project().join("derivations/handouts")).unwrap().map(Result::unwrap) {
        folder.write(&format!("h/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
    }
    folder
}

#[test]
fn each_route_and_the_sheet_read_as_recorded() {
    let folder = folder();
    let reports = [
        ("newton", "h/blocks_over_a_pulley_handout.cons --method newton"),
        ("lagrange", "h/ball_in_a_bowl_handout.cons --method lagrange"),
        ("hamilton", "p.cons --method hamilton"),
        ("multipliers", "h/double_pendulum_handout.cons --steps"),
        ("sheet", "sheet h p.cons --title Mechanics"),
    ];
    for (name, arguments) in reports {
        let report = folder.run(arguments).exits(0).stdout;
        insta::with_settings!({ snapshot_path => "../snapshots/handouts", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, report);
        });
    }
}

#[test]
fn a_route_that_does_not_apply_is_refused() {
    let folder = Folder::new();
    let refusals = [
        ("parts/rocket", "lagrange", 2, "has no Lagrangian"),
        ("pendulums/pendulum_no_chart", "hamilton", 2, "constraints still bind"),
        ("hamilton/relativistic_constant_force", "newton", 2, "no particle or body"),
        ("pendulums/n_link_pendulum", "newton --set n=14", 3, "too long to tell"),
    ];
    for (name, method, status, why) in refusals {
        folder.write("p.cons", fs::read(project().join(format!("derivations/{name}.cons"))).unwrap());
        folder.run(&format!("p.cons -o p.tex --method {method}")).exits(status).says(why);
        assert_eq!(folder.names(), ["p.cons"]);
    }
}

#[test]
fn a_sheet_gives_nothing_away() {
    let folder = Folder::new();
    let source = fs::read_to_string(project().join("derivations/first_year/disc_down_a_hill.cons")).unwrap();
    folder.write(
        "p.cons",
        format!("{source}\nchart φ\nnote \"Secret.\"\nfigure forces\n").replace("chart φ\nchart φ", "chart φ"),
    );
    let (sheet, solutions) =
        (folder.run("sheet p.cons").exits(0).stdout, folder.run("sheet p.cons --solutions").exits(0).stdout);
    for secret in ["\nx ", "Secret", "The forces on", "≈"] {
        assert!(solutions.contains(secret) && !sheet.contains(secret), "{secret}\n{sheet}\n{solutions}");
    }
    folder.run("sheet p.cons --method newton").exits(2).says("--solutions");
}

#[test]
fn a_sheet_defines_what_it_names() {
    let folder = Folder::new();
    let source = "param m, k, a\ncoord x, φ\nlet κ = 2 k\nbody wheel: mass m, shape disc(a), at (x, a), angle φ\n\
        spring coil: from (0, a), to wheel, stiffness κ, length a\ncase rest: x = a\nderive K = stiffness(rest, φ = 0)\n\
        derive D = det(K)";
    folder.write("p.cons", source);
    let sheet = folder.run("sheet p.cons").exits(0).stdout.replace('\n', " ");
    for wanted in ["m a² / 2", "κ = 2 k", "rest is the case x = a", "is meant the determinant"] {
        assert!(sheet.contains(wanted), "{wanted}\n{sheet}");
    }
}

#[test]
fn a_figure_takes_the_values_of_the_files_own_and_a_bad_one_writes_nothing() {
    let folder = folder();
    let figure = |kind: &str| folder.run(&format!("figure h/blocks_over_a_pulley_handout.cons {kind}")).exits(0).stdout;
    assert!(figure("forces weight") == figure("3") && figure("3") != figure("2") && figure("") == figure("1"));
    for (kind, why) in [
        ("picture", "no such figure"),
        ("forces nobody", "not declared"),
        ("9", "no figure `9`"),
        ("sketch;derive", "one statement"),
    ] {
        folder.run(&format!("figure p.cons {kind} -o p.svg")).exits(2).says(why);
    }
    folder.run("figure p.cons -o p.png").exits(2).says("names no format");
    assert_eq!(folder.names(), ["h", "p.cons"]);
    folder.write("p.cons", format!("{PENDULUM}figure modes(θ = 1)"));
    folder.run("check p.cons").exits(2).says("neither one of rest");
}

#[test]
fn latex_needs_tikz_only_for_a_figure() {
    let folder = Folder::with_pendulum();
    assert!(!folder.run("p.cons --method newton --standalone -f latex").exits(0).stdout.contains("tikz"));
    folder.run("p.cons --figures --standalone -f latex").exits(0).prints(r"\usepackage{tikz}");
}

#[test]
fn labels_are_distinct_and_can_be_kept_apart() {
    let folder = Folder::with_pendulum();
    folder.write("a/p.cons", PENDULUM);
    folder.write("b/p.cons", PENDULUM);
    folder.run("a/p.cons b/p.cons -f latex").exits(0).prints("{eq:a-p:T}").prints("{eq:b-p:T}");
    folder.run("p.cons -f latex --labels hyphens --label-prefix full").exits(0).prints("{eq-full-p-T-initial}");
    assert!(!folder.run("p.cons -f latex --labels none").exits(0).stdout.contains(r"\label"));
    folder.write("p.cons", format!("{PENDULUM}derive θ'' where θ = 1\nderive θ''\n"));
    folder.run("p.cons -f latex").exits(0).prints("{eq:p:theta_ddot-2}").says("depends on their order");
    let full = folder
        .run("p.cons -f latex --full-labels")
        .exits(0)
        .prints("{eq:p:theta_ddot-theta-1}")
        .prints("{eq:p:theta_ddot}");
    assert!(!full.stderr.contains("warning"));
}

#[test]
fn markdown_keeps_text_apart_from_mathematics() {
    let folder = Folder::new();
    folder.write(
        "p.cons",
        format!("{PENDULUM}note \"It costs $5. Write \\(a\\). The {{l}}th wagon has 2{{l}} wheels.\""),
    );
    let wanted = r"<span>\$</span>5. Write <span>&#92;</span>(a<span>&#92;</span>). The $l$<span></span>th wagon has 2<span></span>$l$ wheels.";
    folder.run("p.cons -f markdown").exits(0).prints(wanted);
}

/// The handouts by every route, and each other worked problem by one of them in turn. Those that refuse it are left out.
fn by_each_route(folder: &Folder, flags: &str) -> Vec<String> {
    let all = derivations();
    let route = |(place, method): (usize, &str)| {
        let own = all
            .iter()
            .enumerate()
            .filter(|(index, path)| index % METHODS.len() == place || path.parent().unwrap().ends_with("handouts"));
        let mut command =
            folder.command(&format!("derive --figures --method {method} --label-prefix {method} {flags}"));
        let run = crate::support::Run::from(command.args(own.map(|own| own.1)).output().unwrap());
        let errors = run.stderr.lines().filter(|line| line.starts_with("error"));
        let others: Vec<_> =
            errors.filter(|line| !line.contains("does not apply") && !line.contains("too long to tell")).collect();
        assert!(others.is_empty() && run.stdout.matches("Checked").count() > 20, "{}", run.stderr);
        run.stdout
    };
    METHODS.into_iter().enumerate().map(route).collect()
}

#[test]
#[ignore = "needs pdfLaTeX, LuaLaTeX and Poppler"]
fn every_route_fits_its_page_with_its_figures() {
    let folder = folder();
    for (document, engine) in
        by_each_route(&folder, "--standalone -f latex").iter().zip(["pdflatex", "pdflatex", "lualatex", "pdflatex"])
    {
        folder.write("all.tex", document);
        latex(&folder, engine, "all");
        let text = tool(&folder, "pdftotext all.pdf -").stdout;
        assert!(text.split('\u{c}').all(|page| !page.trim_start().starts_with("The formulas were compared")));
    }
}

#[test]
#[ignore = "needs Typst and Poppler"]
fn every_route_fits_its_page_in_typst_with_its_figures() {
    let folder = folder();
    for document in by_each_route(&folder, "--standalone -f typst") {
        folder.write("all.typ", document);
        typst(&folder, "all");
    }
}

#[test]
#[ignore = "needs pdfLaTeX and beamer"]
fn fragments_fit_two_columns_and_a_frame() {
    let folder = folder();
    let hosts = [
        ("column", "[twocolumn]{article}", "@"),
        ("slide", "{beamer}", r"\begin{frame}[allowframebreaks]@\end{frame}"),
    ];
    let handouts =
        fs::read_dir(folder.path("h")).unwrap().map(|own| format!("h/{}", own.unwrap().file_name().display()));
    let handouts: Vec<String> = handouts.collect();
    for (width, class, frame) in hosts {
        let mut commands = vec!["figure p.cons".to_owned()];
        for method in ["multipliers", "lagrange", "newton"] {
            let flags = format!("--method {method} --width {width} --label-prefix {method}");
            commands.extend(handouts.iter().map(|name| format!("{name} {flags}")));
        }
        let fragment = |(place, command): (usize, &String)| {
            folder.run(&format!("{command} -o {place}.tex")).exits(0);
            frame.replace('@', &format!(r"\input{{{place}}}"))
        };
        let body: String = commands.iter().enumerate().map(fragment).collect();
        let notes =
            format!(r"\documentclass{class}\usepackage{{amsmath,tikz}}\begin{{document}}{body}\end{{document}}");
        folder.write("notes.tex", notes);
        latex(&folder, "pdflatex", "notes");
    }
}

#[test]
#[ignore = "needs LuaLaTeX and Poppler"]
fn unicode_math_and_a_redefined_sign_lose_nothing() {
    let folder = Folder::with_pendulum();
    folder.write("p.cons", format!("{PENDULUM}param Δx\nderive Δx\nnote \"Take 6 ÷ 2.\""));
    folder.run("p.cons --steps -o p.tex").exits(0);
    let notes = r"\documentclass{article}\usepackage{amsmath,unicode-math}\begin{document}\renewcommand{\div}{\nabla}\input{p}\end{document}";
    folder.write("notes.tex", notes);
    latex(&folder, "lualatex", "notes");
    tool(&folder, "pdftotext notes.pdf -").prints("Take 6 ÷ 2.");
}
