"""The dialects that a user can set, by language."""

from typing import Literal

EnglishDialect = Literal["en-US", "en-GB", "en-CA", "en-AU"]
GermanDialect = Literal["de-DE", "de-AT", "de-CH"]
SpanishDialect = Literal["es-ES", "es-419", "es-AR"]
PackDialect = Literal[GermanDialect, SpanishDialect]
Dialect = Literal[EnglishDialect, PackDialect]
