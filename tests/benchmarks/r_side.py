"""A live R process that receives Python's data and times R code on it."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp


class RSide:
    def __init__(self):
        self._scratch = tempfile.TemporaryDirectory()
        self._folder, self._files = Path(self._scratch.name), 0
        command = [os.environ.get("RSCRIPT", "Rscript"), Path(__file__).with_name("r_side.R"), self._folder]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def close(self):
        self._process.communicate()
        self._scratch.cleanup()

    def measure(self, data, setup, work, answer, cpu=False, patience=1):
        """The least seconds that the work took, and its answer as a flat array."""
        shared = {name: self._describe(value) for name, value in data.items()}
        request = {"data": shared, "setup": setup, "work": work, "answer": answer, "cpu": cpu, "patience": patience}
        print(json.dumps(request), file=self._process.stdin, flush=True)
        reply = json.loads(self._process.stdout.readline())
        if "error" in reply:
            raise RuntimeError(f"R failed: {reply['error']}")
        return reply["seconds"], np.fromfile(self._folder / "answer")

    def _describe(self, value):
        if isinstance(value, pd.DataFrame):
            return {"kind": "frame", "columns": {str(name): self._describe(column) for name, column in value.items()}}
        if sp.issparse(value):
            cells = value.tocoo()
            parts = {"i": cells.row + 1, "j": cells.col + 1, "x": cells.data, "dims": value.shape}
            return {"kind": "sparse", "columns": {name: self._describe(part) for name, part in parts.items()}}
        if isinstance(value, str):
            return {"kind": "string", "text": value}
        is_factor = isinstance(getattr(value, "dtype", None), pd.CategoricalDtype)
        if is_factor or np.asarray(value).dtype.kind in "OU":
            coded = pd.Categorical(value)
            codes = self._describe(np.where(coded.codes < 0, np.nan, coded.codes + 1.0))
            return {**codes, "kind": "factor" if is_factor else "text", "levels": list(map(str, coded.categories))}
        array = np.asarray(value)
        self._files += 1
        path = self._folder / str(self._files)
        array.astype(float).ravel(order="F").tofile(path)
        kind = "logical" if array.dtype == bool else "numeric"
        return {"kind": kind, "path": str(path), "shape": list(array.shape) or [1]}
