"""Models on a Dask DataFrame. Each partition goes through the in-memory stages, and their moments are merged."""

from rstyle.design.partitioned.survey import partitioned_model

__all__ = ["partitioned_model"]
