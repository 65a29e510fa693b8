"""Running projects from the editor. Nothing here knows what a pipeline is about."""
