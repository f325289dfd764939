"""SymPy doing cons's job on the n-link pendulum: every rod tension in closed form.

usage: chain_sympy.py N [simplify|raw]     prints the first tension and its operation count
"""

import sys

import sympy as sp


def tensions(n: int) -> list[sp.Expr]:
    g = sp.Symbol("g", positive=True)
    m, l = (sp.symbols(f"{s}1:{n + 1}", positive=True) for s in "ml")
    th, w, x, y = (sp.symbols(f"{s}1:{n + 1}", real=True) for s in ("theta", "w", "x", "y"))
    q = sp.Matrix([c for p in zip(x, y) for c in p])
    px, py = (0, *x), (0, *y)
    G = sp.Matrix([(px[i + 1] - px[i]) ** 2 + (py[i + 1] - py[i]) ** 2 - l[i] ** 2 for i in range(n)])
    X = sp.Matrix(
        [
            c
            for i in range(n)
            for c in (sum(l[j] * sp.sin(th[j]) for j in range(i + 1)), -sum(l[j] * sp.cos(th[j]) for j in range(i + 1)))
        ]
    )
    v = X.jacobian(th) * sp.Matrix(w)
    DG = G.jacobian(q).subs(dict(zip(q, X)))
    Minv = sp.diag(*[1 / mi for mi in m for _ in "xy"])
    F = sp.Matrix([c for mi in m for c in (0, -mi * g)])
    C = (DG * Minv * DG.T).applyfunc(sp.trigsimp)
    curvature = sp.Matrix([(v.T * sp.hessian(Gi, q) * v)[0] for Gi in G])
    b = (DG * Minv * F + curvature).applyfunc(lambda e: sp.trigsimp(sp.expand(e)))
    return [2 * li * lam for li, lam in zip(l, C.LUsolve(b))]


if __name__ == "__main__":
    T = tensions(int(sys.argv[1]))
    if sys.argv[2:] != ["raw"]:
        T = [sp.simplify(t) for t in T]
    print(sp.count_ops(T[0]), "ops:", str(T[0])[:400])
