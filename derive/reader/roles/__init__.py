"""From an outline to steps: whether each sign claims, defines, poses a condition or draws a consequence."""
