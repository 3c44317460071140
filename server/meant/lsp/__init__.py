"""The language server: the only package that knows LSP.

State is mutated on the event loop only. The checker runs on one worker thread, which receives immutable values.
"""
