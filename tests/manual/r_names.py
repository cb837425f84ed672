"""The part of the reference that lists what ``r`` holds, by topic."""

import inspect

import rstyle
from rstyle.base.registry import CONSTANTS, FUNCTIONS
from rstyle.r.catalogue import HELPERS, all_names
from rstyle.runtime.arguments import python_name

# Each topic, with the packages or modules that enter its functions. The first that fits a function counts.
TOPICS = {
    "Vectors": ["base.vectors"],
    "New vectors and matrices": ["base.matrices.making"],
    "Types, names and attributes": ["base.objects"],
    "Indexing as functions": ["base.operators"],
    "Factors": ["base.factors"],
    "Data frames": ["base.frames", "tables", "base.search_path"],
    "Groups, tables and the apply family": ["base.groups"],
    "Matrices": ["base.matrices"],
    "Mathematics": ["base.statistics.mathematics"],
    "Distributions": ["base.statistics.distributions"],
    "Random draws": ["base.statistics.random_draws", "base.statistics.sampling"],
    "Statistics": ["base.statistics"],
    "Text, printing and files": ["base.text", "r.data_files"],
    "Formulas and their terms": ["formulas", "base.modelling", "r.sparse_design"],
    "Graphics": ["graphics"],
    "Around a fit": ["base.fit_generics", "r.fits", "r.bootstrapping", "r.subset_plot", "r.textbook", "r.group_tests"],
    "The rest of base R": ["base", "r"],
}
INTRODUCTION = """\
After `from rstyle import r`, each name below is `r.name`, and so is every model and diagnostic on this page.
[R values and r](r-values.md) explains how to use them. `help(r.seq)` shows which of R's arguments a function takes.
A formula may call those that are marked with †, under their R names."""


def topic_of(function):
    module = function.run.__module__.removeprefix("rstyle.") + "."
    return next(topic for topic, places in TOPICS.items() if module.startswith(tuple(f"{place}." for place in places)))


def topic_rows():
    listed = set(all_names())
    by_topic = {topic: [] for topic in TOPICS}
    for function in sorted(FUNCTIONS.values(), key=lambda function: (function.python_name.lower(), function.name)):
        topic = topic_of(function)
        has_own_entry = topic == "Around a fit" and function.python_name in rstyle.__all__ and not function.reach
        if function.python_name in listed and not has_own_entry:
            by_topic[topic].append(f"`{function.python_name}`{'†' if function.reach else ''}")
    by_topic["Constants"] = [f"`{python_name(name)}`" for name in CONSTANTS]
    return [f"| {topic} | {' '.join(names)} |" for topic, names in by_topic.items()]


def helper_rows():
    for name in sorted(HELPERS, key=str.lower):
        if callable(HELPERS[name]):
            summary = " ".join(inspect.getdoc(HELPERS[name]).partition("\n\n")[0].split())
            cell = summary.replace("``", "`").replace("|", "\\|")
            yield f"| `{name}` | {cell} |"


def r_blocks():
    return [
        "## What r holds",
        INTRODUCTION,
        "\n".join(["| Topic | Names |", "|---|---|", *topic_rows()]),
        "These stand for what R's syntax does by itself. You will meet most of them only in a ported script.",
        "\n".join(["| Name | Meaning |", "|---|---|", *helper_rows()]),
    ]
