import pytest

from scripts import install

RECORDING_UV = 'echo "$UV_PROJECT_ENVIRONMENT $1" > synced'


@pytest.fixture(autouse=True)
def nothing_to_download(tmp_path, monkeypatch):
    monkeypatch.setattr(install, "PIP_ZIPAPP", (tmp_path / "pip.pyz").as_uri())


def test_uv_on_path_installs_into_the_projects_own_environment(program, tmp_path, monkeypatch):
    monkeypatch.setenv("UV_PROJECT_ENVIRONMENT", "elsewhere")
    program("uv", RECORDING_UV)
    assert install.install(tmp_path) == 0
    assert (tmp_path / "synced").read_text() == f"{tmp_path}/.venv sync\n"


def test_a_failure_of_the_uv_fetched_earlier_is_passed_on(program, tmp_path):
    program(tmp_path / ".tools" / "bin" / "uv", "exit 3")
    assert install.install(tmp_path) == 3


def test_a_python_without_pip_or_venv_fetches_pip_to_install_uv(program, tmp_path, monkeypatch):
    staged = program("staged", RECORDING_UV)
    (tmp_path / "pip.pyz").write_text(f"/bin/mkdir -p .tools/bin; /bin/mv '{staged}' .tools/bin/uv")
    monkeypatch.setattr("sys.executable", str(program("python", '[ "$1" != -m ] && /bin/sh "$@"')))
    monkeypatch.chdir(tmp_path)
    assert install.install(tmp_path) == 0
    assert (tmp_path / "synced").exists()


def test_with_no_way_to_get_uv_the_message_says_what_to_do(program, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.executable", str(program("python", "exit 1")))
    with pytest.raises(SystemExit, match="install uv or pip yourself"):
        install.install(tmp_path)


@pytest.mark.parametrize(
    ("gpu", "links", "torch_from"),
    [(True, "", []), (False, "", ["--torch-backend=cpu"]), (False, "wheels", ["--find-links=wheels"])],
)
def test_cuda_is_installed_only_for_a_gpu(program, tmp_path, monkeypatch, gpu, links, torch_from):
    names = ["torch", "nvidia-cublas", "trl"]
    (tmp_path / "uv.lock").write_text("".join(f'[[package]]\nname = "{name}"\nversion = "2.0"\n' for name in names))
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv("PIP_FIND_LINKS", links)
    program("uv", f"echo \"$@\" >> '{tmp_path}/calls'")
    if gpu:
        program("nvidia-smi")
    assert install.install(tmp_path, "train") == 0
    sync, *others = (line.split() for line in (tmp_path / "calls").read_text().splitlines())
    assert [word.split("=")[1] for word in sync if word.startswith("--no-install")] == ([] if gpu else names[:2])
    assert [call[-1] for call in others if "torch==2.0+cpu" in call] == torch_from
