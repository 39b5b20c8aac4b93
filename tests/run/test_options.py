import pytest

from checker.run.errors import BadInput
from checker.run.options import Settings, find_settings


def test_settings_come_from_the_nearest_table_and_paths_are_relative_to_it(tmp_path):
    table = '\ufeff[tool.checker]\r\npaths = ["claims"]\r\ntimeout = 2.5\r\njobs = 3\r\nproofs = "kept"\r\n'
    (tmp_path / "pyproject.toml").write_bytes(table.encode())
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/pyproject.toml").write_text("[tool.other]")
    assert find_settings(tmp_path / "inner") == Settings((tmp_path / "claims",), 2.5, 3, True, tmp_path / "kept")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("timeuot = 5", "Did you mean timeout"),
        ("timeout = nan", "timeout .* must be a number"),
        ('timeout = "5"', "timeout .* must be a number"),
        ("jobs = true", "jobs .* must be a whole number"),
        ('paths = "claims"', "paths .* must be a list"),
        ("timeout =", "line 2"),
    ],
)
def test_a_bad_setting_names_the_file_and_the_cause(tmp_path, line, message):
    (tmp_path / "pyproject.toml").write_text(f"[tool.checker]\n{line}\n")
    with pytest.raises(BadInput, match=rf"pyproject\.toml: .*{message}"):
        find_settings(tmp_path)
