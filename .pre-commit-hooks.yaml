- id: verify
  name: verify derivations
  description: Prove or refute each step of the mathematics in changed documents
  entry: verify check --allow-unchecked
  language: python
  files: (?i)\.(tex|ltx|latex|rnw|md|markdown|mdx|myst|rmd|qmd|ipynb)$
  verbose: true # or a probable slip, which does not stop the commit, would not be shown
  require_serial: true # the command uses all cores itself
