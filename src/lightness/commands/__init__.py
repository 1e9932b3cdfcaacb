"""One module a command: read the input, compute, and write the files."""
