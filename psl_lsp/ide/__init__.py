"""What an editor offers, as plain functions of a snapshot and an offset. Nothing here knows LSP."""
