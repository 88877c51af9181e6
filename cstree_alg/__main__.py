"""``python -m cstree_alg``."""

from cstree_alg.cli.main import main

if __name__ == "__main__":
    main()
