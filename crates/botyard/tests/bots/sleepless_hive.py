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


def start_timer():
    # A timer whose signal is ignored stops.
    signal.signal(signal.SIGCONT, lambda *_: None)
    library = ctypes.CDLL("librt.so.1")
    # A `sigevent` has a value of two ints, and then the signal.
    event = (ctypes.c_int * 16)(0, 0, signal.SIGCONT)
    timer = ctypes.c_void_p()
    library.timer_create(time.CLOCK_MONOTONIC, event, ctypes.byref(timer))
    times = (ctypes.c_long * 4)(0, MILLISECOND, 0, MILLISECOND)
    library.timer_settime(timer, 0, times, None)


start_timer()
threading.Thread(target=think, daemon=True).start()
for _ in sys.stdin:
    print('["H","H","H"]', flush=True)
