"""Work for the runner's tests, which worker processes import by name."""

import os
import signal
import time
from pathlib import Path


def square(number):
    return number * number


def slow_square(folder, number):
    Path(folder, f"{os.getpid()}.pid").touch()
    print("Printing does not disturb the answers.")
    time.sleep(0.03)
    return number * number


def square_or_trouble(folder, parent, trouble, number):
    """Goes wrong in worker processes only, and keeps the parent waiting until it has."""
    marker = Path(folder, "troubled")
    if os.getpid() == parent:
        while not marker.exists():
            time.sleep(0.01)
    elif trouble != "die once" or not marker.exists():
        marker.touch()
        if trouble == "raise":
            raise ZeroDivisionError(number)
        os.kill(os.getpid(), signal.SIGKILL)
    return number * number
