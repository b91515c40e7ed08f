"""From tokens to a syntax tree. The declarations decide what is a name, a call or an operator."""
