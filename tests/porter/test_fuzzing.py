from pathlib import Path

import pytest

from tests.live.porter_fuzzing import case, fault_in


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("seed", range(60))
def test_a_sample_of_hostile_sources(seed):
    assert fault_in(*case(seed)) is None


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize(
    "source",
    [
        "x <- 1 # noqa",
        "x <- 1\n#!/bin/sh",
        "x <- 1\n# ! take care",
        "# coding: rot13\nx <- 1",
        "print(length(x <- 1))",
        "x <- 1; ++x",
        "'a'$b",
        "tryCatch(1, a.b = 1, a.b = 2)",
    ],
)
def test_sources_that_once_gave_faulty_python(source):
    assert fault_in(source, Path("lab.R")) is None
