"""Finding, checking, fixing and formatting the files of models, without running them."""
