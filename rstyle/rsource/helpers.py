"""The small R functions that a written model defines for itself."""

_HELPERS = {
    "column": """
column <- function(name) {
  if (!name %in% names(newdata)) stop("newdata has no column ", name, call. = FALSE)
  newdata[[name]]
}""",
    "as_columns": """
as_columns <- function(value, width, name) {
  if (is.data.frame(value)) value <- as.matrix(value)
  if (is.factor(value) || is.character(value) || NCOL(value) != width) {
    stop(name, " must be numbers, in ", width, " column(s)", call. = FALSE)
  }
  matrix(as.numeric(value), nrow(newdata), width)
}""",
    "with_levels": r"""
with_levels <- function(value, levels) {
  # R spells the integer 100000 in full, and the double as 1e+05.
  in_full <- function(text) {
    short <- grepl("^-?[0-9](\\.[0-9]+)?e\\+[01][0-9]$", text)
    replace(text, short, sprintf("%.0f", as.numeric(text[short])))
  }
  text <- as.character(value)
  text[is.na(text) & !is.na(value)] <- "NA"
  codes <- match(in_full(text), in_full(levels))
  unseen <- unique(text[is.na(codes) & !is.na(value)])
  if (length(unseen)) stop("a factor has the new level ", toString(unseen), call. = FALSE)
  structure(codes, levels = levels, class = c(if (is.ordered(value)) "ordered", "factor"))
}""",
    "products": """
products <- function(...) {
  Reduce(function(left, right) {
    left[, rep(seq_len(ncol(left)), ncol(right)), drop = FALSE] *
      right[, rep(seq_len(ncol(right)), each = ncol(left)), drop = FALSE]
  }, list(...))
}""",
    "in_seconds": """
in_seconds <- function(value) {
  # R would choose the unit of a difference of times by its size, and so by the other rows.
  if (inherits(value, "difftime")) as.numeric(value, units = "secs") else value
}""",
}


def helpers_for(body: str) -> list[str]:
    """The definitions that the code mentions."""
    return [definition.strip() for name, definition in _HELPERS.items() if name in body]
