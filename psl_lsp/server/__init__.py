"""The language server: the only code that knows LSP.

The server process holds text and answers at once. It never imports numpy: whatever needs data runs in a worker process,
which sends back plain summaries.
"""
