"""The questions that several checks ask of the data, and the words for the answers."""
