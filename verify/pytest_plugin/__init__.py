"""Steps as pytest tests. `pytest_derive_verify` loads this only in a project that has some."""
