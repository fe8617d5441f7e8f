"""Manuals and procedures: pages, passages, search and quotation."""
