"""Reading documents: from files to steps, with the place of everything that was read."""
