"""Models of language history, built on the public API of `psl_lsp`."""
