"""Services that OpenAPI files describe."""
