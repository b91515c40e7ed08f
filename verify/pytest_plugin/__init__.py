"""Steps as pytest tests. `entry` loads this only in a project that has some."""
