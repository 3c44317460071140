"""Error messages for the user."""


def format_error(error: Exception, name: object = None) -> str:
    """Return `error` as one line, prefixed with the `name` of the file that it concerns."""
    if isinstance(error, OSError):
        name, reason = name or error.filename, error.strerror or str(error)
    elif type(error).__module__.startswith("meant"):  # Our own messages are written for the user.
        reason = str(error)
    else:
        reason = f"Meant failed ({type(error).__name__}: {error})"
    return f"{name}: {reason}" if name else reason
