"""Singular's Letterplace, on the claims that are identities of noncommutative polynomials.

Each transpose and inverse is a letter of its own (`Xt` is Xᵀ), and a script has only the relations it needs.
Shapes, traces, determinants, gradients and expectations cannot be stated.
"""

import re
import subprocess
from typing import NamedTuple

_TICKS = 1_000_000  # in a second
_START = 'LIB "freegb.lib"; int started, ticks, vanishes;'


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


def letterplace(*, with_rings: bool) -> dict[str, tuple[str, float]]:
    """Each answer with its seconds, by Singular's own clock, in one process that has answered a claim before.

    So its start and the loading of its library are left out, as our imports are.
    """
    claims = [("warm", ENCODINGS["F1"]), *ENCODINGS.items()]
    script = [_START, *(_script(name, encoding, with_rings) for name, encoding in claims), "quit;"]
    command = ["Singular", "-q", "--no-rc", "-t", f"--ticks-per-sec={_TICKS}"]
    output = subprocess.run(command, input="\n".join(script), capture_output=True, text=True).stdout
    found = re.findall(r"^answer (\w+) ([01]) (\d+)$", output, re.MULTILINE)
    if "?" in output or len(found) != len(claims):
        raise RuntimeError(f"Singular did not answer every claim: {output}")
    return {
        name: ("true" if zero == "1" else "undecided", int(ticks) / _TICKS) for name, zero, ticks in found[1:]
    }


def _script(name: str, encoding: Encoding, with_rings: bool) -> str:
    """`rtimer` is the wall clock. The processor clock, `timer`, reads 0 in some builds."""
    letters, relations, difference, degree = encoding
    return f"""
        started = rtimer;
        ring base = (0,n,l), ({letters}), Dp;
        def free = freeAlgebra(base, {degree});
        setring free;
        {"" if with_rings else "started = rtimer;"}
        ideal relations = {", ".join(relations)};
        vanishes = reduce({difference}, twostd(relations)) == 0;
        ticks = rtimer - started;
        "answer {name}", vanishes, ticks;
        kill free, base;
    """
