"""The font that a page carries with it: STIX Two Math, under the SIL Open Font License."""

import io
from base64 import b64encode
from functools import cache
from importlib.metadata import distribution

from fontTools.ttLib import TTFont


@cache
def font_address() -> str:
    """The whole font as a data URL. Compressing it is faster than subsetting it."""
    file = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    packed = io.BytesIO()
    with TTFont(str(file), recalcTimestamp=False) as font:
        font.flavor = "woff"
        font.save(packed, reorderTables=None)
    return f"data:font/woff;base64,{b64encode(packed.getvalue()).decode()}"
