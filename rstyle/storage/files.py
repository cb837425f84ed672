"""``save_model`` and ``load_model``."""

from __future__ import annotations

import os
import secrets
import shutil
from pathlib import Path

from rstyle.errors import ArgumentError, InputError
from rstyle.generics import method_of
from rstyle.penalized.result import GlmnetFit
from rstyle.penalized.saved import SavedPath
from rstyle.results.saved import SavedModel
from rstyle.runtime.arguments import public, unwrapped
from rstyle.storage.checks import require
from rstyle.storage.models import document_of, model_from
from rstyle.storage.text import NewerFormat, document_text, read_document

MOST_BYTES = 2**28
_COX_ADVICE = "; to keep an unpenalised Cox model, save glmnet's fit with relax=True, and predict with gamma=0"


@public
def save_model(fit: object, file: str | os.PathLike[str]) -> None:
    """Write a model to a JSON file, which holds all that it takes to predict and none of the rows.

    R has no such function: its ``saveRDS`` keeps the data with the fit.

    Parameters
    ----------
    fit : a fit or a loaded model
        From ``lm``, ``glm``, ``step``, ``glmnet``, ``cv_glmnet``, ``regsubsets``, ``cv_regsubsets``, ``pcr``,
        ``plsr`` or ``prcomp``. Its formula may not call a function of your own.
    file : str or path
        Where to write. A file that is there is replaced, and stays whole if the save fails.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from rstyle import data, lm, load_model, predict, save_model
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "model.json")
    ...     save_model(lm("mpg ~ wt", data("mtcars")), path)
    ...     model = load_model(path)
    >>> predict(model, {"wt": [2.5, 3.5]})
           1        2
    23.92395 18.57948
    """
    model = _without_rows(unwrapped(fit))
    path = _path(file)
    content = document_text(document_of(model)).encode()
    try:
        # A file that would not open must never replace one that does.
        _opened(content)
    except InputError as error:
        raise InputError(f"this model cannot be saved: {error}") from None
    _replace_whole(path.resolve(), content)


@public
def load_model(file: str | os.PathLike[str]) -> SavedModel:
    """Open a file that `save_model` wrote, in this release or an earlier one. Nothing in the file is run.

    R has no such function.

    Parameters
    ----------
    file : str or path
        The file, of at most 256 MiB.

    Returns
    -------
    SavedModel
        It has the fit's ``predict`` for new rows, and its ``coef`` and ``to_r``; also ``vcov`` where the fit has one.
        Whatever needs the fitted rows is refused.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from rstyle import data, lm, load_model, save_model
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "model.json")
    ...     save_model(lm("mpg ~ wt", data("mtcars")), path)
    ...     load_model(path)
    Saved lm: mpg ~ wt
    <BLANKLINE>
    Coefficients:
    <BLANKLINE>
    (Intercept)          wt
      37.285126   -5.344472
    """
    path = _path(file)
    with path.open("rb") as stream:
        content = stream.read(MOST_BYTES + 1)
    try:
        return _opened(content)
    except NewerFormat as error:
        raise InputError(f"{str(path)!r} cannot be opened: {error}") from None
    except InputError as error:
        raise InputError(f"{str(path)!r} is damaged, or is not a saved model: {error}") from None


def _without_rows(fit: object) -> SavedModel:
    # A saved path predicts through a GlmnetFit, so that class cannot know of it in turn.
    if isinstance(fit, GlmnetFit):
        return SavedPath.of(fit)
    try:
        method = method_of("without_rows", fit)
    except ArgumentError:
        kind = type(fit).__name__
        advice = _COX_ADVICE if kind == "PHRegResults" else ""
        raise ArgumentError(f"save_model() takes a fit that predicts, from rstyle, not a {kind}{advice}") from None
    assert callable(method)
    return method()


def _path(file: object) -> Path:
    if not isinstance(file, str | os.PathLike):
        raise ArgumentError(f"file must be a path such as 'model.json', not a {type(file).__name__}")
    return Path(file).expanduser()


def _opened(content: bytes) -> SavedModel:
    require(len(content) <= MOST_BYTES, f"its file is over the limit of {MOST_BYTES >> 20} MiB")
    return model_from(read_document(content))


def _replace_whole(path: Path, content: bytes) -> None:
    """Write beside the file and then rename, which happens entirely or not at all."""
    require(path.parent.is_dir(), f"there is no folder {str(path.parent)!r} to save in")
    require(path.is_file() or not path.exists(), f"{str(path)!r} is not an ordinary file")
    draft = path.with_name(f".model-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
