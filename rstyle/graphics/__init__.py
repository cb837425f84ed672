"""R's base graphics, drawn by matplotlib. Importing this package does not load matplotlib; drawing does.

A *device* (`devices`) is the screen or a file, and holds the settings of ``par`` (`parameters`). Each of its pages is
a matplotlib figure, and each panel an Axes. R's own functions are in `functions`.

A plot of another package needs three things from here:

- ``panels(ax, count)`` or ``axes_for(ax)`` gives the Axes to draw in. These are the caller's own, if it gave any; else
  the next panels of the device, within ``with on_device():`` or after ``par(mfrow=)`` or ``png()``; else those of a new
  figure. Either way, ``points``, ``lines`` and ``abline`` then add to the last of them.
- ``with on_device():`` goes around a plot that is called through ``r``.
- ``@graphical`` gives a function that returns its Axes the arguments ``main``, ``xlab``, ``xlim``, ``col`` and so on.
"""

from rstyle.graphics.panel_axes import Panels, PanelsLike, axes_for, on_device, panels
from rstyle.graphics.restyling import graphical

__all__ = ["Panels", "PanelsLike", "axes_for", "graphical", "on_device", "panels"]
