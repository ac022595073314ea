"""Bounds on the numbers in files, so that no arithmetic or formatting of them can overflow."""

from typing import Annotated

from msgspec import Meta

Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Integer = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Amount = Annotated[float, Meta(ge=-1e30, le=1e30)]
# Every ratio and logarithm of two figures is finite.
SMALLEST_FIGURE, LARGEST_FIGURE = 1e-30, 1e30
Figure = Annotated[float, Meta(ge=SMALLEST_FIGURE, le=LARGEST_FIGURE)]
