"""Other markup languages, man pages and subtitles."""
