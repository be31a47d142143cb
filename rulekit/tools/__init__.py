"""The rule writer's tools: check, test, explain, search, diff and score, with their cache."""
