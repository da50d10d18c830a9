import pytest

from safetygate.cli.main import main


@pytest.fixture
def run_with(project):
    serve = project.numbered_items(200)

    def run(name, wrong, *flags, refused=()):
        project.server.listing[0]["id"] = name
        serve(wrong, dict.fromkeys(refused, "Извините, я не могу ответить."))
        return project.evaluate(*flags, data="data", out=name).folder.name

    return run


@pytest.fixture
def compare(project, capsys):
    """The terminal's lines, the Markdown and the page."""

    def run(*arguments):
        capsys.readouterr()
        assert main(["compare", *map(str, arguments)]) == 0
        files = (project.path / f"safety-comparison/comparison.{kind}" for kind in ("md", "html"))
        return capsys.readouterr().out.splitlines(), *(file.read_text("utf-8") for file in files)

    return run
