"""Claims in a shorthand."""

import re

from derive.reader.formula import read_claim


def claim(given, latex):
    """`A,B:n,m` declares shapes, `'` transposes, and statements are separated by semicolons."""

    def spelt(text):
        if shape := re.fullmatch(r"([A-Za-z,]+):([\w,]*)", text.strip()):
            size = shape[2].replace(",", r" \times ")
            return rf"{shape[1]} \in \mathbb{{R}}" + (f"^{{{size}}}" if size else "")
        text = re.sub(r"\b(Var|Cov|tr|rank)(?=[\[(])", r"\\operatorname{\1}", text.strip())
        return text.replace("E[", r"\mathbb{E}[").replace("'", r"^\top ").replace("~ N", r"\sim \mathcal{N}")

    return read_claim(spelt(latex), [spelt(statement) for statement in given.split(";")])
