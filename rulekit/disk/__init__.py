"""Finding, decoding and splitting the files that users save, whatever they hold."""
