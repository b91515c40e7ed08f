"""Ratios of time and memory, all from one run. See docs/performance.md."""
