"""Decides which findings are shown while a sentence is being written.

The checker treats the end of the text as the end of the sentence. This package withholds the findings that
depend on text after the cursor. It never changes the check itself, so the settled result equals `meant check`.
"""
