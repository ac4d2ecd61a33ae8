"""Splits a command line as this system's shell does."""

import shlex
import sys

import mslex


def arguments_of(line):
    """Without the program's name."""
    return (mslex.split(line, check=False) if sys.platform == "win32" else shlex.split(line))[1:]
