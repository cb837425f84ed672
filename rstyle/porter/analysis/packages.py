"""What to tell the user about the R functions that are not ported."""

from __future__ import annotations

from rstyle.porter.analysis.trees import unqualified

_DRAWING_PREFIXES = ("geom_", "scale_x_", "scale_y_", "scale_fill_", "scale_colo", "theme_", "facet_", "coord_")
_DRAWING = frozenset(
    {"ggplot", "qplot", "ggpairs", "ggcorr", "ggcorrplot", "ggsave", "autoplot", "theme", "labs", "grid.arrange"}
    | {"ggarrange", "plot_grid", "corrplot", "corrplot.mixed", "pairs.panels", "xyplot", "bwplot", "histogram"}
    | {"densityplot", "levelplot", "splom", "plot_ly", "ggplotly", "rpart.plot", "varImpPlot", "scatterplot3d"}
    | {"chart.Correlation", "featurePlot", "persp", "contour", "image", "heatmap", "biplot", "pie", "mosaicplot"}
    | {"scatterplotMatrix", "coplot", "stripchart", "dotchart", "interaction.plot", "termplot", "polygon", "arrows"}
    | {"rect", "box", "layout", "screeplot", "x11", "X11", "windows", "quartz", "dev.new", "graphics.off"}
    | {"scatterplot", "smoothScatter", "filled.contour", "sunflowerplot", "symbols", "stars", "pie3D", "pheatmap"}
    | {"ggqqplot", "gghistogram", "ggscatter", "ggboxplot", "ggsurvplot", "theme_set", "arrangeGrob", "grid.table"}
    | {"fviz_eig", "fviz_pca_var", "fviz_pca_ind", "fviz_pca_biplot", "plot_model", "plot_glmnet", "plotmo", "corPlot"}
    | {"prp", "plotcp", "fancyRpartPlot", "plot.gam", "plot.Gam", "vis.gam", "binnedplot", "prplot", "plot3d"}
    | {"leveragePlots", "infIndexPlot", "influenceIndexPlot", "dotplot", "corrgram", "missmap", "plot_num"}
    | {"predplot", "coefplot", "scoreplot", "loadingplot", "scatter.smooth", "cpgram", "lag.plot", "plot.ts", "ts.plot"}
    | {"leveragePlot", "ceresPlots", "densityPlot", "truehist", "parcoord", "eqscplot", "plotmeans", "vioplot"}
    | {"mmp", "mmps", "marginalModelPlot", "marginalModelPlots", "dataEllipse", "confidenceEllipse", "vis_miss"}
    | {"Cpplot", "qqnorml"}
)
ADD_TO_A_PLOT = frozenset(
    {"lines", "points", "abline", "text", "mtext", "legend", "title", "axis", "segments", "arrows", "rug", "grid"}
    | {"polygon", "matlines", "curve"}
)
CURVES = frozenset({"loess.smooth", "smooth.spline", "supsmu", "ksmooth", "spline", "ellipse"})
"""Functions that rstyle lacks, and that neither print nor draw random numbers. Drawing one's result can be skipped."""
DRAW_THEIR_VALUE = frozenset({"acf", "pacf", "boxCox"})
"""Functions that rstyle lacks, and that only draw unless the script uses their value or switches the plot off."""

# Each Python library, with the R packages and functions whose work it does.
_NEAREST = {
    "plotnine": "ggplot2 ggplot qplot aes ggsave theme labs autoplot",
    "seaborn": "GGally lattice ggpairs corrplot corrplot.mixed ggcorrplot pairs.panels xyplot heatmap",
    "pandas": (
        "dplyr tidyr tidyverse tibble readr readxl data.table reshape2 lubridate stringr forcats mutate filter select "
        "group_by ungroup summarise summarize arrange rename count distinct left_join inner_join full_join anti_join "
        "bind_rows bind_cols gather spread pivot_longer pivot_wider melt dcast read_csv read_excel fread as_tibble "
        "glimpse pull slice top_n transmute drop_na sample_n sample_frac dummy_cols stack reshape :="
    ),
    "scikit-learn": (
        "caret randomForest tree rpart gbm e1071 class pROC ROCR nnet cluster train trainControl createDataPartition "
        "createFolds confusionMatrix preProcess dummyVars cv.tree prune.tree svm knn lda qda naiveBayes kmeans roc "
        "auc performance prediction importance multinom"
    ),
    "xgboost": "xgboost xgb.train xgb.DMatrix",
    "pygam": "mgcv gam",
    "statsmodels": (
        "lme4 nlme forecast sandwich quantreg loess lmer glmer lme gls rlm rq polr glm.nb arima acf ts vcovHC p.adjust"
    ),
    "scipy": "optim optimize uniroot nls integrate hclust dist smooth.spline loess.smooth wilcox.test ks.test",
    "lifelines": "survival coxph survfit",
    "joblib": "parallel foreach doParallel %dopar% mclapply",
}
_LIBRARY_OF = {name: library for library, names in _NEAREST.items() for name in names.split()}

COMPUTES_ON_CODE = frozenset(
    {"eval", "evalq", "parse", "substitute", "quote", "bquote", "deparse", "match.call", "sys.call", "sys.function"}
    | {"environment", "new.env", "parent.frame", "assign", "get", "get0", "mget", "ls", "on.exit", "Recall"}
)


def is_drawing(function: str) -> bool:
    """Whether all that a function does is to draw."""
    name = unqualified(function)
    return name in _DRAWING or name.startswith(_DRAWING_PREFIXES)


def nearest_library(function: str) -> str | None:
    """The Python library to use in the place of an R function."""
    library = _LIBRARY_OF.get(unqualified(function)) or _LIBRARY_OF.get(function.partition("::")[0])
    if library is None and (is_drawing(function) or function in DRAW_THEIR_VALUE):
        return "plotnine" if unqualified(function).startswith(_DRAWING_PREFIXES) else "matplotlib"
    return library
