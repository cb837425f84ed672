"""Plots of a fit: residuals against terms, added variables, components, influence and quantiles."""

from rstyle.diagnostics.regression_plots.added_variables import avPlot, avPlots
from rstyle.diagnostics.regression_plots.bubbles import influencePlot
from rstyle.diagnostics.regression_plots.partial_residuals import crPlot, crPlots
from rstyle.diagnostics.regression_plots.quantiles import qqPlot
from rstyle.diagnostics.regression_plots.term_residuals import residualPlot, residualPlots

__all__ = ["avPlot", "avPlots", "crPlot", "crPlots", "influencePlot", "qqPlot", "residualPlot", "residualPlots"]
