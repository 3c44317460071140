"""HTML, XML and the formats that are built on them."""
