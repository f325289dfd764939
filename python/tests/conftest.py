"""These tests are of the installed wheel, and run in a folder of their own."""

from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def project():
    return PROJECT


@pytest.fixture(scope="session")
def pendulum():
    return """system "Planar pendulum"
param m [kg], l [m], g [m/s^2]
particle bob: mass m, at (x, y)
gravity (0, -g)
constraint rod: x^2 + y^2 = l^2
chart θ: x = l sin θ, y = -l cos θ
case data: m = 1, l = 1, g = 10, θ₀ = π/3, θ₀' = 0
derive T = tension(rod)
derive θ''
expect T = 20 where data, θ = 0
"""
