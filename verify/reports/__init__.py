"""Showing a report: a module for each format, and the parts that they share."""
