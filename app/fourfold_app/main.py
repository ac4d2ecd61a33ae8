"""The entry point: a command, or the window."""

import gc
import io
import os
import platform
import sys

COMMANDS = ("counts", "paired", "ratings", "report", "check")


def tune_numpy() -> None:
    """Must run before NumPy loads. Its AVX-512 sort is several times slower than its AVX2 sort on AMD's Zen 4."""
    # Elsewhere NumPy has no such kernels, and warns if it is told to do without them.
    has_kernels = sys.platform == "linux" and platform.machine() == "x86_64"
    if has_kernels and "NPY_ENABLE_CPU_FEATURES" not in os.environ:
        os.environ.setdefault("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL AVX512_SPR")
    # No matrix here is large enough to gain from a pool of BLAS threads, which costs start-up time and spins.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Once it has freed a block this large, glibc reuses smaller ones instead of asking the system for fresh pages.
    bytes(30_000_000)


class WithoutPandas:
    """An import hook. Only Python's callers bring DataFrames, yet Arrow would take 0.2 s to load pandas and look."""

    def find_spec(self, name: str, path: object, target: object = None, /) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("The program runs without pandas.", name=name)


def tune_imports() -> None:
    """For a process that runs nothing else."""
    sys.meta_path.insert(0, WithoutPandas())
    # Importing makes many objects and no garbage.
    gc.set_threshold(100_000)


def _is_command(arguments: list[str]) -> bool:
    """Else they are files to open. Several words that are not all files are a mistyped command."""
    if arguments and (arguments[0] in COMMANDS or arguments[0].startswith("-")):
        return True
    return len(arguments) > 1 and not all(map(os.path.isfile, arguments))


def main(arguments: list[str] | None = None) -> int:
    tune_numpy()
    if arguments is None:
        arguments = sys.argv[1:]
        tune_imports()
    if sys.stdout is None and _is_command(arguments):
        from fourfold_app.cli.unattached import without_console

        return without_console(lambda: _run(arguments))
    return _run(arguments)


def _run(arguments: list[str]) -> int:
    from fourfold.errors import OUT_OF_MEMORY, InputError

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        if _is_command(arguments):
            from fourfold_app.cli.run import run

            return run(arguments)
        from fourfold_app.startup import start_qt

        start_qt(headless=False)
        from fourfold_app.window.launch import run_window

        return run_window(arguments)
    except InputError as error:
        print(f"fourfold: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print(f"fourfold: {OUT_OF_MEMORY}", file=sys.stderr)
        return 2
    except OSError as error:
        from fourfold_app.startup import give_up_output

        give_up_output()
        print(f"fourfold: {error.filename or 'The output'} cannot be used: {error.strerror or error}.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
