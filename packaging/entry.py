"""The frozen program's first script."""

import sys

from fourfold_app.main import main

sys.exit(main())
