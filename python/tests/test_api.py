import pickle
import re
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

import cons

BALL = """
param m, h, g
particle ball: mass m, at y
gravity -g
constraint floor: y >= 0, restitution 1/2
case drop: y₀ = h, y₀' = 0
derive Y = y in t where drop
derive a = y''
"""


@pytest.fixture(scope="module")
def report(pendulum):
    return cons.derive(pendulum)


def test_a_report_has_its_results_and_verdicts(report):
    tension = report["T"]
    assert (report.title, list(report), report.ok) == ("Planar pendulum", ["T", "θ″"], True)
    assert (report.structure.dof, report.structure.state) == (1, ("θ",))
    assert (tension.text, tension.unit, tension.line) == ("m (g cos θ + l θ′²)", "N", 8)
    assert r"g \cos\theta" in tension.latex
    assert tension.forms[1].by == ("energy",)
    assert tension.cases["data"].text == "30 cos θ − 10"
    assert [claim.verdict for claim in report.claims] == ["proved"]
    assert "1 of 1 claim proved" in str(report)
    assert r"\begin{aligned}" in report._repr_markdown_()


def test_a_result_is_an_exact_expression(report):
    m, length, g = sp.symbols("m l g", positive=True)
    theta, speed = sp.symbols("theta theta_dot", real=True)
    assert sp.expand(report["T"].sympy() - m * (g * sp.cos(theta) + length * speed**2)) == 0
    assert report["θ''"].sympy() == -g * sp.sin(theta) / length


def test_a_result_is_a_function_of_arrays(report):
    tension = report["T"].numpy()(np.array([0, np.pi]), theta_dot=2.0, m=3.0, l=0.5, g=10.0)
    np.testing.assert_allclose(tension, [36, -24])


def test_each_result_has_its_own_function_whatever_its_name(pendulum):
    results = "derive vector = 1; derive rhs = 2; derive lambda = 3; derive θ'' where θ = π/2, l = 1, g = 10"
    report = cons.derive(pendulum + results)
    assert [result.sympy() for result in report.results[2:]] == [1, 2, 3, -10]
    assert [result.numpy()() for result in report.results[2:]] == [1, 2, 3, -10]
    assert cons.derive(pendulum + results, only=["λ", "rhs"])["lambda"].sympy() == 3
    with pytest.raises(KeyError, match=r"places \[1, 5\]"):
        report["θ''"]


def test_a_name_is_found_in_any_spelling():
    report = cons.derive("coord x\nkinetic x'^2\nderive Ω₁ = 1\nderive x_1_2 = 2\nderive x_12 = 3")
    assert {report[name].text for name in ("Ω₁", "Omega_1", r"\Omega_{1}", "Ω1", "Ω[1]")} == {"1"}
    assert (report["x_1_2"].text, report["x12"].text) == ("2", "3")
    assert "omega_1" not in report


def test_a_result_in_pieces_never_passes_for_its_first():
    report = cons.derive(BALL)
    height = report["Y"]
    assert height.latex.startswith(r"\begin{cases}") and height.latex.count(" & ") == len(height.forms) > 1
    for convert in (height.sympy, height.numpy):
        with pytest.raises(cons.Error, match="no one formula"):
            convert()
    assert report["a"].numpy()(g=10.0) == -10


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_once(pendulum, encoding):
    path = Path("-my pendulum.cons")
    path.write_text(pendulum, encoding=encoding, newline="\r\n")
    reports = [cons.derive(path), cons.derive(str(path))]
    path.unlink()
    assert [report["T"].numpy()(0, 0, 1, 1, 10) for report in reports] == [10, 10]


def test_options_reach_the_command(project):
    chain = project / "derivations/pendulums/n_link_pendulum.cons"
    assert cons.derive(chain, constants={"n": 1}).structure.dof == 1
    with pytest.raises(cons.Error, match="time limit") as caught:
        cons.derive(chain, time_limit=1e-6)
    assert caught.value.status == 3


def test_bad_input_raises_the_underlined_message(pendulum):
    Path("p.cons").write_text(pendulum.replace("tension", "tensoin"))
    for work in (cons.derive, cons.simulate):
        with pytest.raises(cons.Error, match=r"(?s)--> p.cons:8:12.*\^{7}.*did you mean `tension`") as caught:
            work("p.cons")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.status) == (str(caught.value), 2)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("missing.cons", {}, "cannot read missing.cons"),
        (Path("."), {}, "cannot read"),
        ("", {}, "no coordinates"),
        ("param \0", {}, "zero bytes"),
        ("param \ud800", {}, "not UTF-8"),
        ("coord x", {"notation": "dots"}, "--notation"),
        ("param a; coord x; kinetic x'^2", {"strict": True}, "--strict"),
    ],
)
def test_all_bad_input_is_one_error(source, options, message):
    with pytest.raises(cons.Error, match=message):
        cons.derive(source, **options)


def test_a_refuted_claim_is_warned_of(pendulum):
    with pytest.warns(cons.ReportWarning, match="expect T = m g"):
        report = cons.derive(pendulum + "expect T = m g")
    assert (report.ok, report.claims[1].verdict) == (False, "refuted")
    assert report["T"].numpy()(0, 0, 1, 1, 10) == 10


def test_a_motion_has_arrays_by_name(pendulum):
    motion = cons.simulate(pendulum, until=2, step=0.25)
    np.testing.assert_allclose(motion["t"], np.arange(9) / 4)
    np.testing.assert_allclose(motion["θ'"] ** 2 / 2, 10 * np.cos(motion["θ"]) - 5, atol=1e-12)
    np.testing.assert_allclose(motion["T"], 30 * np.cos(motion["theta"]) - 10)
    assert list(motion)[:3] == ["t", "theta", "theta_dot"] and "drift of" in motion.summary


def test_a_motion_that_stops_early_is_warned_of(pendulum):
    string = pendulum.replace("= l^2", "<= l^2").replace("θ₀ = π/3, θ₀' = 0", "θ₀ = 0, θ₀' = 6").split("expect")[0]
    with pytest.warns(cons.ReportWarning, match="lets go"):
        motion = cons.simulate(string)
    assert np.cos(motion["θ"][-1]) == pytest.approx(-16 / 30)


def test_the_examples_of_the_manual_run(project, pendulum):
    Path("pendulum.cons").write_text(pendulum)
    pages = (project / "README.md").read_text() + (project / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(import cons\n.*?)```", pages, re.DOTALL)
    assert len(examples) >= 2
    for example in examples:
        exec(example, {})
