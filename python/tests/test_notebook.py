import re
from urllib.parse import unquote
from xml.etree import ElementTree

import nbformat
from nbclient import NotebookClient


def outputs(notebook, **options):
    NotebookClient(notebook, timeout=300, **options).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def test_the_example_shows_mathematics(project):
    *displays, printed = outputs(nbformat.read(project / "python/pendulum.ipynb", 4))
    shown = [display.data for display in displays]
    assert printed.text == "from 5.000 N to 20.000 N\n"
    assert any(r"\begin{aligned}" in data.get("text/markdown", "") for data in shown)
    assert any(r"\cos" in data.get("text/latex", "") for data in shown)


def test_a_bad_cell_shows_the_message_alone():
    cells = ["%load_ext cons", "%%cons\ncoord x\nderive y", "%%cons\nparam a\ncoord x\nkinetic x'^2"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    error, warning, *_ = outputs(notebook, allow_errors=True)
    assert error.traceback[0] == "error: `y` is not declared" and "input.cons:3:8" in error.traceback[1]
    assert warning.name == "stderr" and warning.text.startswith("warning:")


def test_a_cell_shows_its_figures(project):
    source = (project / "derivations/handouts/double_pendulum_handout.cons").read_text()
    cells = ["%load_ext cons", f"%%cons report --figures\n{source}", "report.figure('forces B')"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    page, figure = (output.data for output in outputs(notebook))
    pictures = map(unquote, re.findall(r'src="data:image/svg\+xml,([^"]*)"', page["text/markdown"]))
    labels = ["".join(ElementTree.fromstring(picture).itertext()) for picture in pictures]
    # The sketch, the diagram that `--figures` adds, the file's own diagram, and the modes.
    assert [("θ1" in text, "T1" in text, "T2" in text) for text in labels] == [
        (True, False, False),
        (False, False, True),
        (False, True, True),
        (False, False, False),
    ]
    assert "T2" in "".join(ElementTree.fromstring(figure["image/svg+xml"]).itertext())
