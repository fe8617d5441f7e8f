"""How ONNX Runtime is set up for hearing and speaking."""

from onnxruntime import SessionOptions

from models.resources import cores

_MOST_THREADS = 4


def session_options() -> SessionOptions:
    options = SessionOptions()
    options.intra_op_num_threads = min(cores(), _MOST_THREADS)
    # These would keep the longest sentence's memory for good.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    # A thread spins just long enough to span the gap between two steps, and never after a run.
    options.add_session_config_entry("session.intra_op.spin_duration_us", "200")
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return options
