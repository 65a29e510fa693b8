"""Word lists, their sounds, and what is computed from them before any rule runs: cognates and alignments."""
