- id: psl-lsp-check
  name: psl-lsp check
  description: Find mistakes in Probabilistic Soft Logic rules, configs and data.
  entry: psl-lsp check --force-exclude
  language: python
  files: '(?i)\.(psl|data|json|ya?ml)$'
  # One process, so that a model whose rules and config have both changed is checked and fixed once.
  require_serial: true

- id: psl-lsp-format
  name: psl-lsp format
  description: Rewrite Probabilistic Soft Logic rules in one style.
  entry: psl-lsp format --force-exclude
  language: python
  files: '(?i)\.(psl|data|json|ya?ml)$'
  require_serial: true
