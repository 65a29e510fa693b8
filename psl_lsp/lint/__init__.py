"""The checks, one to a file with its documentation, in folders by what they need.

`rules` need only text, `data` the data files, and `results` a run. `files` documents what the readers report.
"""
