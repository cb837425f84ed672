"""Random draws."""

from tests.benchmarks.workload import Workload

CALLS = [
    "runif(2000000)",
    "rnorm(2000000)",
    "rnorm(20000)",
    "rexp(2000000)",
    "rgamma(2000000, 0.5)",
    "rgamma(2000000, 3)",
    "rchisq(2000000, 5)",
    "rt(2000000, 5)",
    "rpois(2000000, 3)",
    "rpois(2000000, 50)",
    "rpois(1000000, 20 * runif(1000000))",
    "rbinom(2000000, 1, 0.3)",
    "rbinom(2000000, 500, 0.3)",
    "rbinom(1000000, 1, runif(1000000))",
    "sample(392)",
    "sample(1000000)",
    "sample(1000000, 1000000, TRUE)",
    "sample(1000000000, 1000000)",
    "sample(10, 2000000, TRUE, runif(10))",
    "sample(10000, 2000000, TRUE, runif(10000))",
    "sample(20000, 10000, FALSE, runif(20000))",
]
WORKLOADS = [
    Workload(
        call,
        dict,
        f"set.seed(1); {call}",
        f"set_seed(1); {call.replace('TRUE', 'True').replace('FALSE', 'False')}",
        "tail(result, 100)",
        "result[-100:]",
        rtol=1e-12,
    )
    for call in CALLS
]
