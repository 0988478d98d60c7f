"""Searching kept output, notes and code."""
