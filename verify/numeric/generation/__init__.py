"""Examples that meet a list of statements by construction: sizes, then values, then laws."""
