"""What every saved record is made of. Later releases must keep reading whatever is built on this."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

SideKey = Literal["a", "b"]
Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0)]
Hex = Annotated[str, Field(pattern="^0x[0-9a-f]+$")]
"""A number too large for JSON."""


class Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
