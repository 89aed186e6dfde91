"""Time cv2.matchTemplate on the searches of crop_test.go, which come as JSON on standard input."""

import json
import sys
import time

import cv2


def main() -> None:
    screen = cv2.imread(sys.argv[1])
    nanoseconds: list[int] = []
    for search in json.load(sys.stdin):
        crop, area = (screen[r["Min"]["Y"] : r["Max"]["Y"], r["Min"]["X"] : r["Max"]["X"]] for r in search)
        template = cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY)
        began = time.perf_counter_ns()
        cv2.minMaxLoc(cv2.matchTemplate(cv2.cvtColor(area, cv2.COLOR_BGR2GRAY), template, cv2.TM_CCOEFF_NORMED))
        nanoseconds.append(time.perf_counter_ns() - began)
    json.dump({"Times": nanoseconds, "Threads": cv2.getNumThreads()}, sys.stdout)


if __name__ == "__main__":
    main()
