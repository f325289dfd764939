//! Exported code in the solvers that the manual names, and at poses where a careless elimination would divide by zero.

use crate::support::{Folder, project};

/// From θ = 1 at rest, with l = g = 1, this is 2 K(sin² ½): the time in which it swings to θ = −1.
const HALF_PERIOD: &str = "3.34998783218523";

/// The script must print θ after half a period.
fn swings(files: &[(&str, &str)], script: &str) {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| folder.write(name, text.replace("HALF", HALF_PERIOD)));
    let run = folder.shell(&format!("set -e; $0 examples pendulum > pendulum.cons; {script}")).exits(0);
    assert!((run.stdout.trim().parse::<f64>().unwrap() + 1.0).abs() < 1e-7, "{}", run.stdout);
}

#[test]
#[ignore = "needs Python with SciPy and SymPy"]
fn scipy_integrates_the_python_and_the_sympy() {
    let main = "from scipy.integrate import solve_ivp\nimport sympy, p, s\n\
        exact = sympy.lambdify([s.t, list(s.state), s.l, s.g], list(s.rhs()))\n\
        a, b = (solve_ivp(f, (0, HALF), [1, 0], args=(1, 1), rtol=1e-11, atol=1e-12).y[0, -1] for f in (p.rhs, exact))\n\
        print(max(a, b, key=lambda end: abs(end + 1)))";
    swings(
        &[("main.py", main)],
        "$0 export pendulum.cons -o p.py; $0 export pendulum.cons --to sympy > s.py; python3 main.py",
    );
}

#[test]
#[ignore = "needs GSL"]
fn gsl_integrates_the_c_whose_names_it_has_too() {
    let main = "#include <gsl/gsl_math.h>\n#include <gsl/gsl_odeiv2.h>\n#include \"p.c\"\nint main(void) {\n\
        struct p_parameters given = {1, 1}; gsl_odeiv2_system system = {p_rhs, NULL, 2, &given}; double t = 0, y[] = {1, 0};\n\
        gsl_odeiv2_driver_apply(gsl_odeiv2_driver_alloc_y_new(&system, gsl_odeiv2_step_rk8pd, 1e-3, 1e-11, 0), &t, HALF, y);\n\
        printf(\"%.12f\", y[0]); }";
    let script = "printf 'param M_EULER\\nderive random = M_EULER\\nderive FP_NAN = l\\n' >> pendulum.cons
        $0 export pendulum.cons -o p.c 2>&1 | grep -q 'GSL.*random'
        $0 export pendulum.cons -o p.c --prefix p_; cc -Wall -Werror main.c -lgsl -lm; ./a.out";
    swings(&[("main.c", main)], script);
}

#[test]
#[ignore = "needs Octave"]
fn ode45_integrates_the_matlab() {
    let main = "f = p(); [t, y] = ode45(@(t, y) f.rhs(t, y, 1, 1), [0 HALF], [1; 0], odeset('RelTol', 1e-11, 'AbsTol', 1e-12));\n\
        printf('%.12f', y(end, 1));";
    swings(&[("main.m", main)], "$0 export pendulum.cons -o p.m; octave-cli --norc --quiet main.m");
}

#[test]
#[ignore = "fetches and builds the crate ode_solvers"]
fn ode_solvers_integrates_the_rust() {
    let manifest = "[package]\nname = \"user\"\nedition = \"2024\"\n[[bin]]\nname = \"user\"\npath = \"main.rs\"\n\
        [dependencies]\node_solvers = \"0.6\"\n";
    let main = "#[allow(dead_code)] mod p;\nuse ode_solvers::{Rk4, System, Vector2};\nstruct Pendulum { p: p::Parameters }\n\
        impl System<f64, Vector2<f64>> for Pendulum { fn system(&self, t: f64, y: &Vector2<f64>, dy: &mut Vector2<f64>) {\n\
        p::rhs(t, y.as_slice(), dy.as_mut_slice(), &self.p) } }\n\
        fn main() { let system = Pendulum { p: p::Parameters { l: 1.0, g: 1.0 } };\n\
        let mut solver = Rk4::new(system, 0.0, Vector2::new(1.0, 0.0), HALF, HALF / 16384.0);\n\
        solver.integrate().unwrap(); print!(\"{}\", solver.y_out().last().unwrap()[0]); }";
    let script = "$0 export pendulum.cons -o p.rs; env -u CARGO_TARGET_DIR -u CARGO_BUILD_BUILD_DIR cargo run --quiet";
    swings(&[("Cargo.toml", manifest), ("main.rs", main)], script);
}

/// Every angle is a multiple of a right one, where most sines or cosines vanish.
#[test]
#[ignore = "needs Python with NumPy"]
fn the_code_of_a_tree_is_finite_at_every_right_angle() {
    let main = "import inspect, itertools, numpy as np, p\n\
        count = len(p.rhs.__doc__.split(')')[0].split(',')) // 2\n\
        angles = np.array(list(itertools.product([0, np.pi / 2, np.pi], repeat=count))).T\n\
        names = list(inspect.signature(p.rhs).parameters)[2:]\n\
        values = [0.01 * k if name[0] in 'DEF' else 1 + k / 50 for k, name in enumerate(names)]\n\
        assert np.abs(p.rhs(0, np.concatenate([angles, np.ones_like(angles)]), *values)).max() < 1e5";
    let files =
        ["mechanisms/planar_arm", "mechanisms/puma_arm", "mechanisms/cart_pendulums", "pendulums/n_link_pendulum"];
    for (file, size) in files.into_iter().zip(["--set n=7", "", "--set n=5", "--set n=5"]) {
        let (folder, path) = (Folder::new(), project().join(format!("derivations/{file}.cons")));
        folder.write("main.py", main);
        folder.shell(&format!("$0 export '{}' {size} -o p.py && python3 -W error main.py", path.display())).exits(0);
    }
}
