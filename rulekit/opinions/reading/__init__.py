"""What the lexicons and the grammar make of an opinion, before any scorer is heard."""
