class Problem(Exception):
    """Something that the host can mend. The message names the cause, and is shown without a traceback."""
