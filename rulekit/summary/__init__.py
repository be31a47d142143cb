"""From many records to answers: aspect groups, product rankings and the report."""
