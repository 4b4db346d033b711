"""Measure mrviz. Each speed is a ratio to a yardstick that is timed in the same run.

pip install -e ".[bench]" && python tools/benchmark.py
"""

import argparse
import os
import platform

import psutil
from bench import a_class, in_browser, processes, refusals

PARTS = {
    "peers": processes.beside_peers,
    "scaling": processes.scaling,
    "browser": in_browser.measure,
    "limits": refusals.measure,
    "class": a_class.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parts = parser.parse_args().only
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}")
    for part in parts:
        print(f"\n{part}")
        psutil.cpu_times_percent()
        for line in PARTS[part]():
            print(f"  {line}", flush=True)
        if stolen := getattr(psutil.cpu_times_percent(), "steal", 0):
            print(f"  (other virtual machines took {stolen:.0f}% of the processors' time)")


if __name__ == "__main__":
    main()
