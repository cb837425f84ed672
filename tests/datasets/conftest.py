import pytest


@pytest.fixture(autouse=True)
def no_installed_packages(tmp_path, monkeypatch):
    """The packages that the developer has installed must not reach the tests."""
    monkeypatch.setenv("RSTYLE_DATA_DIR", str(tmp_path / "home"))
