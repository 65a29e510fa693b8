"""JSON and YAML as one tree with positions. Nothing here gives a key its meaning."""
