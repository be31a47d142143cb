"""The rule language: its syntax, its files and its checks."""
