"""Message catalogs and string resources."""
