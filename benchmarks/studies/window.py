"""Times the window's start and History with 0, 1,000 and 10,000 runs, and its idle memory."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

_COLUMNS = {
    "window": "window s",
    "loaded": "runs read s",
    "history": "History s",
    "stall": "longest stall s",
    "memory": "idle MB",
    "cpu": "idle CPU %",
}


def probe(began: float) -> None:
    """Starts the app as `patchtoll` does, and watches it from its own event loop."""
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from patchtoll.cli.main import main as start
    from patchtoll.ui import app
    from patchtoll.ui.background import is_idle
    from patchtoll.ui.main_window import MainWindow

    def until(done: Callable[[], object]) -> float:
        """Returns the longest time for which the window did not answer."""
        loop, timer, ticks = QEventLoop(), QTimer(interval=10), [time.time()]

        def tick() -> None:
            ticks.append(time.time())
            if done():
                loop.quit()

        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        return max(later - earlier for earlier, later in pairwise(ticks))

    def watch() -> None:
        [window] = [w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow)]
        until(window.windowHandle().isExposed)
        window.repaint()
        figures = {"window": time.time() - began}
        stalls = [until(lambda: window.session.loaded)]
        figures["loaded"] = time.time() - began
        stalls.append(until(lambda: window.session.system and is_idle()))
        asked = time.time()
        window.pages.show_page("history")
        stalls += [time.time() - asked, until(is_idle)]
        window.repaint()
        figures |= {"history": time.time() - asked, "stall": max(stalls)}
        for pause_ms in (300, 1000):
            used, rest = time.process_time(), QEventLoop()
            QTimer.singleShot(pause_ms, rest.quit)
            rest.exec()
        import psutil

        figures["cpu"] = (time.process_time() - used) * 100
        print(json.dumps(figures | {"memory": psutil.Process().memory_info().rss / 1e6}))
        window.close()

    app.make_application()
    QTimer.singleShot(0, watch)
    sys.argv = ["patchtoll"]
    start()


def measure(home: str) -> dict[str, float]:
    command = [sys.executable, __file__, "--probe", str(time.time())]
    environment = os.environ | {"PATCHTOLL_HOME": home, "OPENBLAS_NUM_THREADS": "1"}
    ran = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(ran.stdout))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, nargs="+", default=[0, 1000, 10_000])
    parser.add_argument("--repeats", type=int, default=3, help="the median is printed")
    parser.add_argument("--like", type=Path, help="a real run file to copy")
    parser.add_argument("--probe", type=float, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.probe:
        probe(options.probe)
    from stored_runs import store_real_sized_runs

    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        print("No display: drawing off screen.")
    print(f"{'runs':>8}", *(f"{title:>15}" for title in _COLUMNS.values()))
    for count in options.runs:
        with tempfile.TemporaryDirectory() as home:
            store_real_sized_runs(Path(home), count, options.like)
            measure(home)  # fills the cache, which in use grows by a run at a time
            tries = [measure(home) for _try in range(options.repeats if count <= 1000 else 1)]
        medians = (statistics.median(each[name] for each in tries) for name in _COLUMNS)
        print(f"{count:>8,}", *(f"{median:>15.2f}" for median in medians), flush=True)


if __name__ == "__main__":
    main()
