"""``python -m rstyle``."""

import sys

from rstyle.porter.command_line import main

if __name__ == "__main__":
    sys.exit(main())
