"""R's family functions, and the ways in which a ``family=`` argument can name one."""

from collections.abc import Callable

from rstyle.errors import ArgumentError
from rstyle.numerics import distributions
from rstyle.numerics.distributions import Family
from rstyle.numerics.links import LINKS
from rstyle.runtime.arguments import match_option, public

FamilyLike = Family | Callable[[], Family] | str


@public
def gaussian(link: str = "identity") -> Family:
    """The normal family: a constant variance.

    Mirrors R's ``stats::gaussian``.

    Parameters
    ----------
    link : str
        Usually "identity", "log" or "inverse"; any of R's named links is accepted.

    Returns
    -------
    Family

    Examples
    --------
    >>> from rstyle import gaussian
    >>> gaussian(link="log").link
    'log'
    """
    return distributions.Gaussian(_link_name(link))


@public
def binomial(link: str = "logit") -> Family:
    """The binomial family, for a yes-or-no response or a proportion.

    Mirrors R's ``stats::binomial``.

    Parameters
    ----------
    link : str
        Usually "logit", "probit", "cauchit", "cloglog" or "log"; any of R's named links is accepted.

    Returns
    -------
    Family

    Examples
    --------
    >>> from rstyle import binomial
    >>> binomial(link="probit").link
    'probit'
    """
    return distributions.Binomial(_link_name(link))


@public
def poisson(link: str = "log") -> Family:
    """The Poisson family, for counts.

    Mirrors R's ``stats::poisson``.

    Parameters
    ----------
    link : str
        Usually "log", "identity" or "sqrt"; any of R's named links is accepted.

    Returns
    -------
    Family

    Examples
    --------
    >>> from rstyle import poisson
    >>> poisson(link="sqrt").link
    'sqrt'
    """
    return distributions.Poisson(_link_name(link))


@public
def Gamma(link: str = "inverse") -> Family:
    """The gamma family: a positive response whose spread is in proportion to its mean.

    Mirrors R's ``stats::Gamma``.

    Parameters
    ----------
    link : str
        Usually "inverse", "identity" or "log"; any of R's named links is accepted.

    Returns
    -------
    Family

    Examples
    --------
    >>> from rstyle import Gamma
    >>> Gamma(link="log").link
    'log'
    """
    return distributions.GammaFamily(_link_name(link))


@public
def inverse_gaussian(link: str = "1/mu^2") -> Family:
    """The inverse Gaussian family: a positive response whose variance goes as its mean cubed.

    Mirrors R's ``stats::inverse.gaussian``.

    Parameters
    ----------
    link : str
        Usually "1/mu^2", "inverse", "identity" or "log"; any of R's named links is accepted.

    Returns
    -------
    Family

    Examples
    --------
    >>> from rstyle import inverse_gaussian
    >>> inverse_gaussian(link="log").link
    'log'
    """
    return distributions.InverseGaussian(_link_name(link))


@public
def quasibinomial(link: str = "logit") -> Family:
    """The binomial family with an estimated dispersion, and so without a likelihood.

    Mirrors R's ``stats::quasibinomial``.

    Parameters
    ----------
    link : str
        Usually "logit", "probit", "cauchit", "cloglog" or "log"; any of R's named links is accepted.

    Returns
    -------
    Family

    Examples
    --------
    >>> from rstyle import quasibinomial
    >>> quasibinomial(link="cloglog").link
    'cloglog'
    """
    return distributions.QuasiBinomial(_link_name(link))


@public
def quasipoisson(link: str = "log") -> Family:
    """The Poisson family with an estimated dispersion, and so without a likelihood.

    Mirrors R's ``stats::quasipoisson``.

    Parameters
    ----------
    link : str
        Usually "log", "identity" or "sqrt"; any of R's named links is accepted.

    Returns
    -------
    Family

    Examples
    --------
    >>> from rstyle import quasipoisson
    >>> quasipoisson(link="identity").link
    'identity'
    """
    return distributions.QuasiPoisson(_link_name(link))


FAMILIES: dict[str, Callable[[], Family]] = {
    "gaussian": gaussian,
    "binomial": binomial,
    "poisson": poisson,
    "Gamma": Gamma,
    "inverse.gaussian": inverse_gaussian,
    "quasibinomial": quasibinomial,
    "quasipoisson": quasipoisson,
}


def resolve_family(family: FamilyLike) -> Family:
    """The family object for one given called (``binomial("probit")``), bare (``binomial``) or by name."""
    if isinstance(family, str):
        family = FAMILIES[match_option(family.replace("_", "."), tuple(FAMILIES), "family")]
    if isinstance(family, Family):
        return family
    if any(family is function for function in FAMILIES.values()):
        return family()
    raise ArgumentError(
        f'family must be one such as binomial, binomial(link="probit") or "binomial", not a {type(family).__name__}'
    )


def _link_name(link: str) -> str:
    return match_option(link, tuple(LINKS), "link")
