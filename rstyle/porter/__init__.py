"""The porter: an R script in, readable Python out.

`reading` parses the script, `analysis` learns which variable each name means and what it may hold, `writing` builds
Python's syntax tree, and `layout` has ruff turn that into text. `porting` runs the four in order.
"""

from rstyle.porter.porting import port, port_chunks, port_script
from rstyle.porter.report import Chunk, Finding, Origin, Port, PortedChunk

__all__ = ["Chunk", "Finding", "Origin", "Port", "PortedChunk", "port", "port_chunks", "port_script"]
