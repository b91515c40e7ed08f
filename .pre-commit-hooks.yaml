- id: verify
  name: verify derivations
  description: Prove or refute each step of the mathematics in changed documents
  entry: verify check --allow-unchecked
  language: python
  files: (?i)\.(tex|md|markdown|rmd|qmd|ipynb)$
  require_serial: true # the command uses all cores itself
