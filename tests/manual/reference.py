"""The reference page, built from the docstrings."""

import ast
import importlib
import inspect
import re
import textwrap

import rstyle
import rstyle.estimators
from rstyle.results import Result
from tests.manual.r_names import r_blocks

# Each area of the page, with the packages whose public names it lists.
AREAS = {
    "Data": ["datasets"],
    "Formulas": ["formulas", "design"],
    "Random numbers": ["rng"],
    "Linear models": ["linear", "numerics"],
    "Stepwise selection": ["stepwise"],
    "Best subsets": ["subsets"],
    "The elastic net": ["penalized"],
    "Dimension reduction": ["components", "principal"],
    "Diagnostics": ["diagnostics", "influence", "remedies"],
    "Tests and the bootstrap": ["hypotheses", "bootstrap"],
    "Saving a model": ["storage"],
    "Porting": ["porter"],
    "Generics": ["generics"],
}
RESULTS = [
    "linear.LinearModel",
    "linear.GeneralizedLinearModel",
    "subsets.result.SubsetSelection",
    "subsets.summaries.SubsetSummary",
    "subsets.cv_result.CrossValidatedSubsets",
    "penalized.result.GlmnetFit",
    "penalized.cross_validation.result.CvGlmnet",
    "penalized.survival_curves.result.SurvivalCurves",
    "components.result.ComponentFit",
]
# What a result offers to rstyle's other modules, and not to users.
INTERNAL_METHODS = {
    *("by_response", "chosen_positions", "cooks_values", "deleted_sigma", "label_rows", "mixed_path", "model_formula"),
    *("observed_responses", "padded", "points_for", "points_of", "profile_limits", "residual_values"),
    *("notebook_html", "print_text", "report_parts", "standardised_values", "without_rows"),
}
SHARED_METHODS = {"keys", "to_html", "to_latex", "to_markdown"}


def signature(name, function):
    """The call with its defaults, as the source spells them."""
    source = textwrap.dedent(inspect.getsource(function.__init__ if inspect.isclass(function) else function))
    arguments = ast.parse(source).body[0].args
    arguments.args = [argument for argument in arguments.args if argument.arg != "self"]
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    return "\n".join(textwrap.wrap(f"{name}({ast.unparse(arguments)})", 100, subsequent_indent="    "))


def as_markdown(docstring):
    introduction, *sections = re.split(r"\n\n(\w[\w ]*)\n-{3,}\n", docstring)
    blocks = [introduction.replace("``", "`")]
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        if title == "Examples":
            blocks.append(f"```pycon\n{body.replace('<BLANKLINE>', '')}\n```")
        elif title in ("Parameters", "Attributes", "Returns"):
            entries = re.findall(r"^(\S.*)((?:\n +.*)*)", body.replace("``", "`"), re.MULTILINE)
            items = [f"- `{head}` {' '.join(text.split())}".rstrip() for head, text in entries]
            blocks.append("\n".join([f"{title}:", "", *items]))
        else:
            blocks.append(body.replace("``", "`"))
    return "\n\n".join(blocks)


def entry(name, function, level):
    return f"{'#' * level} {name}\n\n```\n{signature(name, function)}\n```\n\n{as_markdown(inspect.getdoc(function))}"


def result_entries(path, seen):
    module, _, name = path.rpartition(".")
    result = getattr(importlib.import_module(f"rstyle.{module}"), name)
    yield f"### {name}\n\n{as_markdown(inspect.getdoc(result))}"
    methods = {key: value for key, value in inspect.getmembers(result, inspect.isfunction) if value.__doc__}
    inherited = {}
    for key, method in methods.items():
        generic = key.removeprefix("_") in rstyle.__all__
        if key in SHARED_METHODS | INTERNAL_METHODS or (key.startswith("_") and not generic):
            continue
        if method in seen:
            inherited.setdefault(seen[method], []).append(f"`{key.removeprefix('_')}`")
        else:
            seen[method] = name
            yield entry(f"{key[1:]} (as a function only)" if key.startswith("_") else key, method, 4).replace(
                " (as a function only)(", "("
            )
    for owner, keys in inherited.items():
        yield f"As for {owner}: {', '.join(keys)}."


def names_by_area():
    area_of = {package: area for area, packages in AREAS.items() for package in packages}
    by_area = {area: [] for area in AREAS}
    for name in sorted(set(rstyle.__all__) - {"r"}, key=lambda name: (name.lower(), name)):
        package = getattr(rstyle, name).__module__.split(".")[1]
        by_area[area_of[package]].append(name)
    return by_area


def reference_text():
    by_area = names_by_area()
    index = [f"| {area} | {', '.join(f'[{n}](#{n.lower()})' for n in names)} |" for area, names in by_area.items()]
    blocks = [
        "# Reference",
        "This page is built from the docstrings, which `help()` shows too. The methods of fits are under\n"
        "[Results](#results), and base R's functions are under [What r holds](#what-r-holds).",
        "\n".join(["| Area | Names |", "|---|---|", *index]),
        *r_blocks(),
    ]
    for area, names in by_area.items():
        blocks += [f"## {area}", *(entry(name, getattr(rstyle, name), 3) for name in names)]
    blocks += ["## Estimators", "In `rstyle.estimators`."]
    blocks += [entry(name, getattr(rstyle.estimators, name), 3) for name in rstyle.estimators.__all__]
    seen = {}
    blocks += ["## Results", "Each has `to_markdown`, and also `to_html` and `to_latex` with the same arguments."]
    blocks += [entry("to_markdown", Result.to_markdown, 3)]
    blocks += [block for path in RESULTS for block in result_entries(path, seen)]
    return "\n\n".join(blocks) + "\n"
