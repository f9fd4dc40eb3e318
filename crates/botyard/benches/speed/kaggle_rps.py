"""Makes Kaggle's cheapest game. Given an agent's URL, it prints its own CPU seconds for a request."""

import sys
import time

from kaggle_environments import make

# Its time for a step grows with the episode, so a short one is in its favour.
STEPS = 100

game = make("rps", configuration={"episodeSteps": STEPS + 1})
if len(sys.argv) > 1:
    started = time.process_time()
    steps = game.run([sys.argv[1], "rock"])
    used = time.process_time() - started
    assert len(steps) == STEPS + 1 and steps[-1][0].status == "DONE"
    print(used / STEPS)
