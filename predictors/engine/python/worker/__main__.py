"""Salver's Python worker: python DIR LOADER PATH, with the server's socket as descriptor 3."""

import sys
from pathlib import Path

from salver_worker.serve import serve

serve(sys.argv[1], Path(sys.argv[2]))
