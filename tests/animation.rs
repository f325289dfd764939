//! The animation: what it infers of a mechanism, and what it does in a browser.

use serde_json::Value;

use crate::simulate::with_derivation;
use crate::support::{Folder, derivations};
use crate::typesetting::chromium_dom;

fn drawing(name: &str) -> Value {
    let page = with_derivation(name, "").run("simulate p.cons --until 0.5 --step 0.1 -f html").exits(0).stdout;
    assert!(!page.contains("http") && !page.contains("src="));
    let data = page.split_once("id=\"data\">").unwrap().1.split_once("</script>").unwrap().0;
    serde_json::from_str::<Value>(data).unwrap()["drawing"].take()
}

/// Right and up in the first frame, to three places.
fn place(drawing: &Value, track: &Value) -> [f64; 2] {
    let track = &drawing["tracks"][track.as_u64().unwrap() as usize];
    [0, 1].map(|axis| (track["steps"][axis].as_f64().unwrap() * track["unit"].as_f64().unwrap() * 1e3).round() / 1e3)
}

#[test]
fn rods_guides_and_reactions_are_inferred() {
    let cases = [
        ("pendulums/pendulum", true, [1, 0, 1, 1]),
        ("pendulums/double_pendulum_no_chart", true, [2, 0, 1, 3]),
        ("pendulums/cart_pole", true, [1, 0, 0, 3]),
        ("moving_constraints/bead_on_rotating_hoop", false, [0, 1, 0, 2]),
        ("rolling/chaplygin_sleigh", true, [0, 0, 0, 1]),
        ("rigid_bodies/heavy_symmetric_top", false, [0, 0, 1, 1]),
    ];
    for (name, is_flat, counts) in cases {
        let drawing = drawing(name);
        let found = ["rods", "guides", "supports", "arrows"].map(|part| drawing[part].as_array().unwrap().len());
        assert_eq!((drawing["isFlat"].as_bool().unwrap(), found), (is_flat, counts), "{name}");
    }
}

#[test]
fn pulleys_cranks_and_springs_are_drawn() {
    let count = |name: &str, part: &str| drawing(name)[part].as_array().unwrap().len();
    assert_eq!(["pulleys", "strings"].map(|part| count("virtual_work/atwood", part)), [1, 1]);
    assert_eq!(["rods", "walls"].map(|part| count("linkages/slider_crank", part)), [2, 1]);
    assert_eq!(count("events/spring_with_dry_friction", "springs"), 1);
}

#[test]
fn a_constant_is_not_shown_as_its_rounding() {
    let folder = with_derivation("pendulums/pendulum", "derive z₁ = x x' + y y'");
    let page = folder.run("simulate p.cons --until 2 -f html").exits(0).stdout;
    let data: Value =
        serde_json::from_str(page.split_once("id=\"data\">").unwrap().1.split_once("</script>").unwrap().0).unwrap();
    assert_eq!(data["columns"].as_array().unwrap().last().unwrap().to_string(), "[0.0]");
}

#[test]
fn a_reaction_acts_where_the_body_touches() {
    let ladder = drawing("contact/falling_ladder");
    assert_eq!([0, 1].map(|arrow| place(&ladder, &ladder["arrows"][arrow]["from"])), [[0.0, 2.598], [1.5, 0.0]]);
    let hoop = drawing("contact/hoop_off_cylinder");
    assert_eq!(place(&hoop, &hoop["arrows"][0]["from"]), [0.0, 0.75]);
}

/// What `script` reports with `done(…)`, or the first error, once the page's own script has run.
fn probed(folder: &Folder, script: &str) -> String {
    let head = r#"<head><script>
        const done = (text) => { document.title = `«${text}»`; };
        addEventListener("error", (error) => { throw done(error.message), new Error(); }, { once: true });
        const one = (selector) => document.querySelector(selector);
        const slide = (row) => { one("input[type=range]").value = row; one("input[type=range]").dispatchEvent(new Event("input")); };
        const centreOf = (red, green, blue) => {
          const { data, width } = one("canvas").getContext("2d").getImageData(0, 0, one("canvas").width, one("canvas").height);
          let [count, x] = [0, 0];
          for (let at = 0; at < data.length; at += 4)
            if (data[at] === red && data[at + 1] === green && data[at + 2] === blue && data[at + 3] === 255) { count++; x += (at / 4) % width; }
          return x / count / width;
        };
    </script>"#;
    let probe = format!("<script type=\"module\">if (document.title[0] !== '«') {{ {script} }}</script></body>");
    folder.write("probe.html", folder.read("p.html").replacen("<head>", head, 1).replace("</body>", &probe));
    let dom = chromium_dom(folder, "probe.html");
    dom.split_once("<title>«").unwrap().1.split_once("»</title>").unwrap().0.to_owned()
}

#[test]
#[ignore = "needs Chromium"]
fn the_slider_moves_the_bob_and_its_live_values() {
    let folder = with_derivation("pendulums/pendulum", "");
    folder.write("p.cons", folder.read("p.cons").replace("system \"", "system \"</title></script><i> "));
    folder.run("simulate p.cons --until 2 --step 0.01 -o p.html").exits(0);
    let script = r##"
        const seen = (row) => {
          slide(row);
          const values = [...document.querySelectorAll("output")].map((output) => output.value);
          return [centreOf(0, 114, 178) > 0.5 ? "right" : "left", values[0], values[1], values[3]].join(" ");
        };
        const found = [one("h1").textContent.slice(0, 20), one("#play").textContent, seen(0), seen(107), one("#play").textContent];
        found.push(centreOf(213, 94, 0) > 0);
        one("#arrows").click();
        found.push(centreOf(213, 94, 0) > 0, performance.getEntriesByType("resource").length);
        done(found.join("; ").replaceAll("<", "[").replaceAll(">", "]"));"##;
    let wanted =
        "[/title][/script][i]; Pause; right 0.0000 1.0472 5.000; left 1.0700 −1.0471 5.002; Play; true; false; 0";
    assert_eq!(probed(&folder, script), wanted);
}

#[test]
#[ignore = "needs Chromium"]
fn every_derivation_with_a_start_is_drawn() {
    let mut drawn = 0;
    for path in derivations() {
        let text = std::fs::read_to_string(&path).unwrap();
        let folder = crate::simulate::with_text(&text);
        let run = text.contains("case data:").then(|| folder.run("simulate p.cons --case data --until 2 -o p.html"));
        if let Some(run) = run.filter(|run| !run.stderr.contains("gives no value for")) {
            run.exits(0);
            let script =
                r#"slide(600); done(centreOf(0, 114, 178) > 0 && !/NaN|undefined/.test(document.body.innerText));"#;
            assert_eq!(probed(&folder, script), "true", "{}", path.display());
            drawn += 1;
        }
    }
    assert!(drawn > 50);
}
