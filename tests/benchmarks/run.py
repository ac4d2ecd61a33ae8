"""Runs the benchmarks: `peers` and `window` by default, or those named. Others: `shapes`, `features`, `frozen`."""

import importlib
import os
import subprocess
import sys

from fourfold_app.main import tune_numpy

if __name__ == "__main__":
    # Both sides of every comparison inherit the same NumPy settings, and may cache their bytecode.
    tune_numpy()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.stdout.reconfigure(line_buffering=True)
    if len(sys.argv) == 2:
        importlib.import_module(sys.argv[1]).main()
    else:
        for suite in sys.argv[1:] or ("peers", "window"):
            subprocess.run([sys.executable, __file__, suite], check=True)
