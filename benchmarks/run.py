"""Times mlviz beside its yardsticks. docs/performance.md gives the method.

Runs every section, or those named as arguments.
"""

import sys

import fitting
import marking
import memory
import on_screen
import own_code
import turning

SECTIONS = {
    "edits": on_screen.edits,
    "frames": on_screen.frames,
    "turning": turning.turning,
    "stalls": on_screen.stalls,
    "launch": on_screen.launch,
    "code": own_code.own_code,
    "marking": marking.marking,
    "fits": fitting.fits,
    "tables": fitting.tables,
    "growth": fitting.growth,
    "memory": memory.memory,
    "limits": memory.limits,
}

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
