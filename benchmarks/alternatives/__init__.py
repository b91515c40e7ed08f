"""What a researcher would use in our place, each written with care, on the same 30 claims."""
