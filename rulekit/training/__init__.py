"""What all learned plugins train with. Only training imports this package, since it needs torch."""
