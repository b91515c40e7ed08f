"""TeX's macros: defining them, and expanding them within a budget."""
