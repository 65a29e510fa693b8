"""Models on disk: finding them, reading their configs and data, and each rule as one linear form."""
