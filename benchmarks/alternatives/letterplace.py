"""Singular's Letterplace, on the claims that are identities of noncommutative polynomials.

Each transpose and inverse is a letter of its own (`Xt` is Xᵀ), and a script has only the relations it needs.
Shapes, traces, determinants, gradients and expectations cannot be stated.
"""

import subprocess
from typing import NamedTuple


class Encoding(NamedTuple):
    letters: str
    relations: tuple[str, ...]
    difference: str
    degree: int = 8


def _inverse(letter: str, of: str) -> tuple[str, ...]:
    return f"{letter}*({of}) - 1", f"({of})*{letter} - 1"


_GRAM = _inverse("H", "Xt*X")
_SCALED = (*_GRAM, *_inverse("Si", "Xt*X/n"))
_FIT = "H*Xt*(X*s + e)"
_K, _KT = "V*Xt*M", "M*X*V"

ENCODINGS = {
    "L1": Encoding("Si,H,X,Xt,s,e", _SCALED, f"{_FIT} - s - Si*Xt*e/n"),
    "L2": Encoding("H,X,Xt", _GRAM, "X*H*Xt*X*H*Xt - X*H*Xt"),
    "L9": Encoding(
        "Si,H,X,Xt,s,st,e,et", _SCALED, f"((st*Xt + et)*X*H - st)*Xt*X*({_FIT} - s)/n - et*X*Si*Xt*e/n^2", 10
    ),
    "L13": Encoding("H,X,Xt,u", _GRAM, "Xt*X*H*Xt*u - Xt*u"),
    "L14": Encoding("Q,X,Xt,t,tt", ("Q*Q - Xt*X/n",), "tt*Q*Q*t - tt*Xt*X*t/n"),
    "H1": Encoding("G,M,X,Xt", (*_inverse("G", "Xt*X + l"), *_inverse("M", "X*Xt + l")), "G*Xt - Xt*M"),
    "H2": Encoding(
        "W,M,Ai,Ci,A,C,X,Z",
        (
            *_inverse("Ai", "A"),
            *_inverse("Ci", "C"),
            *_inverse("W", "A + X*C*Z"),
            *_inverse("M", "Ci + Z*Ai*X"),
        ),
        "W - Ai + Ai*X*M*Z*Ai",
    ),
    "H3": Encoding(
        "W,m,Ai,A,u,vt",
        (*_inverse("Ai", "A"), *_inverse("W", "A + u*vt"), *_inverse("m", "1 + vt*Ai*u")),
        "W - Ai + Ai*u*m*vt*Ai",
    ),
    "H5": Encoding(
        "M,R,V,X,Xt",
        _inverse("M", "X*V*Xt + R"),
        f"(1 - {_K}*X)*V*(1 - Xt*{_KT}) + {_K}*R*{_KT} - (1 - {_K}*X)*V",
        10,
    ),
    "H6": Encoding(
        "N,Y,Yt,X,Xt",
        (
            *("X*Y*X - X", "Y*X*Y - Y", "Yt*Xt - X*Y", "Xt*Yt - Y*X", "Xt*Yt*Xt - Xt", "Yt*Xt*Yt - Yt"),
            *("Xt*X*N*Xt*X - Xt*X", "N*Xt*X*N - N", "N*Xt*X - Xt*X*N"),
        ),
        "Y - N*Xt",
    ),
    "F1": Encoding("H,X,Xt", _GRAM, "X*H*Xt - 1"),
}


def letterplace(name: str) -> str:
    letters, relations, difference, degree = ENCODINGS[name]
    script = f"""
        LIB "freegb.lib";
        ring base = (0,n,l), ({letters}), Dp;
        def free = freeAlgebra(base, {degree});
        setring free;
        ideal relations = {", ".join(relations)};
        reduce({difference}, twostd(relations)) == 0;
        quit;
    """
    done = subprocess.run(["Singular", "-q", "--no-rc", "-t"], input=script, capture_output=True, text=True)
    answer = done.stdout.split()[-1:]
    if "?" in done.stdout or answer not in (["0"], ["1"]):
        raise RuntimeError(f"Singular did not answer {name}: {done.stdout}")
    return "true" if answer == ["1"] else "undecided"
