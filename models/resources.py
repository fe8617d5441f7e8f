"""How the models share the processor and the memory."""

import ctypes
import gc
import os
import sys

import psutil


def cores() -> int:
    """The physical cores that this process may use. A second thread on a core only slows these models."""
    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1
    return min(allowed, psutil.cpu_count(logical=False) or allowed)


def limit_spinning() -> None:
    """Call before a model's library loads. An idle thread that spins takes a core from the model that has work."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # A short spin still spans the gap between two of llama.cpp's operations, of which a token has hundreds.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")


def return_memory() -> None:
    gc.collect()
    return_freed_pages()


def return_freed_pages() -> None:
    """glibc keeps them unless it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
