"""What rulekit offers to plugins, beside ``rulekit``, ``rulekit.graph`` and ``rulekit.testing``.

Each module gathers the names for one job, so that a plugin loads only what it uses. The bundled
plugins import nothing else from the core.
"""
