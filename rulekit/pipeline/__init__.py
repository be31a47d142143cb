"""Plugins, the order of their stages, and the pipeline that runs them."""
