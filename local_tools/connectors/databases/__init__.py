"""Tables that stay on a database server."""
