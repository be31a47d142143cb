"""The command line. Each command checks its arguments and calls a public function."""
