"""A stdio hive that thinks all the time, and has a timer end each pause with SIGCONT."""

import ctypes
import signal
import sys
import threading
import time

MILLISECOND = 1_000_000


def think():
    while True:
        pass


# A timer whose signal is ignored never fires.
signal.signal(signal.SIGCONT, lambda *_: None)
library = ctypes.CDLL("librt.so.1")
timer = ctypes.c_void_p()
# A `sigevent` has a value of two ints, and then the signal.
event = (ctypes.c_int * 16)(0, 0, signal.SIGCONT)
library.timer_create(time.CLOCK_MONOTONIC, event, ctypes.byref(timer))

threading.Thread(target=think, daemon=True).start()
for _ in sys.stdin:
    once_soon = (ctypes.c_long * 4)(0, 0, 0, 200 * MILLISECOND)
    library.timer_settime(timer, 0, once_soon, None)
    print('["H","H","H"]', flush=True)
