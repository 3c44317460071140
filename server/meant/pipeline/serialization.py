"""Typed serialization of cache entries. Decoding builds only the requested type, so it runs no other code."""

from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


def _encode_scalar(value: Any) -> object:
    return value.item()  # A NumPy scalar.


def serialize(value: object) -> bytes:
    """Return `value` as MessagePack, or b"" if it contains a lone surrogate, which UTF-8 cannot encode."""
    try:
        return msgspec.msgpack.encode(value, enc_hook=_encode_scalar)
    except UnicodeEncodeError:
        return b""


def deserialize(data: bytes, value_type: type[T]) -> T | None:
    """Return the value in `data`, or None if `data` does not hold a `value_type`."""
    try:
        return msgspec.msgpack.decode(data, type=value_type)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
