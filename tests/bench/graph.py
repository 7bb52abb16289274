"""The graph page of a large tree: its size, how soon it shows, and how smoothly it turns.

    python3 -m tests.bench.graph <path of a local clone> [--cache-dir DIR]

Needs Chromium, which here draws without a GPU. The sphere is dragged by one step for each frame, as a
hand would. Wall times suffer on a busy machine, so the CPU time of the page's main thread is given too.
Exits 1 if a target is missed.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.pages import chromium
from tests.support import LAUNCHER

MOST_MEGABYTES, MOST_SECONDS_TO_OPEN, FEWEST_FRAMES_A_SECOND = 10, 3, 30
OPENINGS, FRAMES = 5, 180
WINDOW = (1440, 900)

# Runs while the real button is held down. Gives the seconds taken, and whether the picture changed.
TURN = """(async () => {
  const canvas = document.getElementById("sphere");
  const nextFrame = () => new Promise(requestAnimationFrame);
  const [before, start] = [canvas.toDataURL(), performance.now()];
  for (let frame = 1; frame <= %d; frame++) {
    canvas.dispatchEvent(new PointerEvent("pointermove", {pointerId: 1, clientX: %f + frame * 6, clientY: %f}));
    await nextFrame();
  }
  return [(performance.now() - start) / 1000, canvas.toDataURL() !== before];
})()"""


def write_page(root, flags, page):
    command = [
        sys.executable,
        LAUNCHER,
        "graph",
        "--root",
        root,
        "--out",
        page,
        "--no-open",
        "--json",
        *flags,
    ]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)  # builds the index
    start = time.monotonic()
    counts = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return counts, time.monotonic() - start


def cpu_seconds(browser):
    """Of the page's main thread: in script, and in all."""
    metrics = {entry["name"]: entry["value"] for entry in browser.send("Performance.getMetrics")["metrics"]}
    return metrics["ScriptDuration"], metrics["TaskDuration"]


def time_opening(browser, page):
    """From the start of navigation until the sphere has been drawn."""
    browser.open(page)
    return browser.run("performance.now()") / 1000, cpu_seconds(browser)[1]


def time_turning(browser):
    x, y = browser.middle("#sphere")
    browser.mouse("down", x, y)
    before = cpu_seconds(browser)
    seconds, has_turned = browser.run(TURN % (FRAMES, x, y))
    script, whole = (1000 * (end - start) / FRAMES for start, end in zip(before, cpu_seconds(browser)))
    browser.mouse("up", x, y)
    if not has_turned or browser.errors:
        sys.exit(f"the sphere did not turn: {browser.errors}")
    return FRAMES / seconds, script, whole


def main(root, *flags):
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "graph.html"
        counts, writing = write_page(root, flags, page)
        megabytes = page.stat().st_size / 1e6
        browser = chromium.Chromium()
        try:
            browser.look(*WINDOW, motion="no-preference")
            browser.send("Performance.enable", timeDomain="threadTicks")
            openings = [time_opening(browser, page) for _ in range(OPENINGS)]
            rate, script, whole = time_turning(browser)
        finally:
            browser.close()
    opening, opening_cpu = map(statistics.median, zip(*openings))
    print(f"{counts['files']:,} files, {counts['edges']:,} connections, written in {writing:.1f} s")
    print(f"size     {megabytes:.1f} MB")
    print(f"opens in {opening:.2f} s (median of {OPENINGS}; {opening_cpu:.2f} s of CPU)")
    print(
        f"turns at {rate:.0f} frames a second (CPU for each: {script:.1f} ms in script, {whole:.1f} ms in all)"
    )
    return megabytes < MOST_MEGABYTES and opening <= MOST_SECONDS_TO_OPEN and rate >= FEWEST_FRAMES_A_SECOND


if __name__ == "__main__":
    if len(sys.argv) < 2 or not chromium.AVAILABLE:
        sys.exit(__doc__)
    sys.exit(0 if main(*sys.argv[1:]) else 1)
