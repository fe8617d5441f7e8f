"""Added to the installed `llama_cpp`. It loads the best build of the kernels that this processor can run.

Left to itself, llama.cpp would look for them in the working folder.
"""

import ctypes
import sys
from pathlib import Path

_FOLDER = Path(__file__).with_name("lib")
_ggml = ctypes.CDLL(str(_FOLDER / ("ggml.dll" if sys.platform == "win32" else "libggml.so")))
_base = ctypes.CDLL(str(_FOLDER / ("ggml-base.dll" if sys.platform == "win32" else "libggml-base.so")))


@ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_char_p, ctypes.c_void_p)
def _say_nothing(level: int, text: bytes, data: int) -> None:
    pass


_base.ggml_log_set(_say_nothing, None)
_ggml.ggml_backend_load_all_from_path(str(_FOLDER).encode(errors="surrogateescape"))
