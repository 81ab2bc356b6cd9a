"""Scenes and the rollout engine. Nothing here knows of causes."""
