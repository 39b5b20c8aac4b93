"""Hypothesis runs seeded and quick by default; `--hypothesis-profile=long` runs it at length with fresh seeds."""

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, max_examples=50, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=5000)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def private_environment(tmp_path_factory):
    """Tests leave the user's cache folder alone, and do not write to the CI job that runs them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(folder):
    """Runs the command line in this process and in an empty folder. `text` is first saved as paper.claims."""
    from click.testing import CliRunner

    from checker.cli import commands

    def run(*args, text=None):
        if text is not None:
            (folder / "paper.claims").write_text(text, encoding="utf-8")
        return CliRunner().invoke(commands, args, prog_name="checker", catch_exceptions=False)

    return run
