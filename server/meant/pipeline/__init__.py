"""From a file to its findings: read, look up in the cache, check and filter."""
