import builtins
import inspect
import pkgutil
import subprocess
import sys

import pytest

import rstyle

FUNCTIONS = [name for name in rstyle.__all__ if name != "r"]
HEAVY = ["numba", "matplotlib", "statsmodels", "formulaic", "scipy.stats", "sklearn", "dask", "narwhals"]


def loaded_by(code, modules):
    script = f"import sys\n{code}\nprint([name for name in {modules} if name in sys.modules])"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.strip()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_names_the_r_function_and_has_an_example(name):
    text = inspect.getdoc(getattr(rstyle, name))
    assert "Mirrors R's ``" in text or "R has no" in text
    assert ">>> " in text


def test_no_name_hides_a_builtin_or_is_a_modules():
    modules = {module.name.rpartition(".")[2] for module in pkgutil.walk_packages(rstyle.__path__, "rstyle.")}
    assert not set(FUNCTIONS) & (set(dir(builtins)) | modules)


# boot passes any further arguments on to its statistic, as R's does.
@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name != "boot"])
def test_an_unknown_argument_is_our_own_error(name):
    function = getattr(rstyle, name)
    if any(p.kind is p.VAR_KEYWORD for p in inspect.signature(function).parameters.values()):
        arguments = [rstyle.lm("mpg ~ wt", rstyle.data("mtcars"))]
    else:
        arguments = []
    with pytest.raises(TypeError, match=r"no argument 'colour'|no further arguments"):
        function(*arguments, colour=1)


def test_importing_loads_nothing_heavy():
    assert loaded_by("import rstyle", ["numpy", "pandas", *HEAVY]) == "[]"


def test_lm_loads_neither_the_compiler_nor_the_plots():
    code = "from rstyle import *\nstr(summary(lm('mpg ~ wt + factor(cyl)', data('mtcars'))))"
    assert loaded_by(code, HEAVY) == "[]"


def test_the_estimators_say_how_to_get_their_extra():
    script = "import sys; sys.modules['sklearn'] = None; import rstyle.estimators"
    assert "pip install" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
