from local_tools.actions.report import save_report
from local_tools.actions.shift_log import add_shift_note, read_shift_notes

TOOLS = (save_report, add_shift_note, read_shift_notes)
