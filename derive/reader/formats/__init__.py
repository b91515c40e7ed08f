"""From LaTeX, Markdown and notebook files to one outline of prose, statements and displays."""
