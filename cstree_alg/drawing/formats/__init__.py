"""One writer for each file format. Each turns a scene into a file, and decides nothing else."""
