"""A hive that starts a child and an orphan, and never answers.

Each of the three holds a connection to the port that it is given, until it ends.
"""

import os
import socket
import subprocess
import sys
import time

port, role = sys.argv[1:]


def start(role):
    # It leaves its parent's process group, as far as the system has such a thing.
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.DETACHED_PROCESS}
    else:
        apart = {"preexec_fn": os.setpgrp}
    subprocess.Popen([sys.executable, __file__, port, role], **apart)


if role == "hive":
    start("child")
    start("leaver")
elif role == "leaver":
    start("orphan")
    sys.exit()
connection = socket.create_connection(("127.0.0.1", int(port)))
time.sleep(600)
