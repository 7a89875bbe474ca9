"""What both of the Windows launchers run."""

import ctypes
import io
import os
import sys
import traceback

# Another Python's or Qt's settings would reach the window, or the process for the user's code.
for name in ("PYTHONHOME", "QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH"):
    os.environ.pop(name, None)
os.environ["PYTHONNOUSERSITE"] = "1"

unseen = io.StringIO()  # with no console, what is printed is shown only if mlviz fails
sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or unseen
try:
    from mlviz.cli import main

    code = main()
except Exception:
    traceback.print_exc()
    code = 1
if code and unseen.getvalue():
    ERROR_ICON = 0x10
    ctypes.windll.user32.MessageBoxW(None, unseen.getvalue()[-2000:], "mlviz", ERROR_ICON)
sys.exit(code)
