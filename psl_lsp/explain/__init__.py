"""Why an atom has its value. `explainer.Explainer` answers with the plain data of `views`, which imports no engine."""
