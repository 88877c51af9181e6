"""The `cstree-alg` command: one module for each subcommand."""
