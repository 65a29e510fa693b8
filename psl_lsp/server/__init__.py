"""The language server: the only code that knows LSP.

The server process holds text and answers at once. It never imports numpy: whatever needs data runs in a worker process,
which sends back plain summaries.

- `app` starts it, `connection` adapts pygls, and `state` holds the parts.
- The text: `uris`, `positions`, `buffers`, `workspace` and `opening`.
- What the client asks: `features`, `commands`, `viewer` and `pipelines`.
- What it is told: `publishing`, `status` and `progress_bar`.
- Slow work: `data_checks`, `runs`, `live` and `learning` each hand `jobs` to a `worker`.
- Inside a worker: `worker_process`, `jobs` and `sessions`.
"""
