"""The pages of the codes that the parser and the readers of configs, data and settings report."""
