"""Files that LINQS writes or reads: beliefs, ground rules and exports."""
