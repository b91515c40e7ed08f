"""Words that confine a statement to a part of the space: "on the unit ball", "near the origin"."""

import re

_SETS = (
    "interval|simplex|sphere|ball|set|subset|box|cone|orthant|subspace|region|domain|polytope|cube"
    "|neighbou?rhood|origin|boundary|support|segment|hyperplane|manifold|points"
)
PLACE = re.compile(
    rf"\b(?:on|in|within|inside|outside|over|near|around|among|along|restricted to) "
    rf"(?:the|an?|this|some) (?:(?!of |whole |same )\S+ ){{0,2}}?(?:{_SETS})\b"
)
