import pytest

from scripts import chromium


@pytest.fixture(autouse=True)
def nothing_to_download(program, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "browsers"))
    monkeypatch.setattr(chromium, "DOWNLOAD", [program("download", "exit 1")])


def test_a_browser_on_path_that_does_not_start_is_passed_over(program):
    program("chromium-browser", "exit 1")
    chrome = program("google-chrome")
    assert chromium.ensure_chromium() == str(chrome)


def test_with_none_on_path_playwrights_is_downloaded(program, tmp_path):
    staged = program(chromium._playwright_path()).rename(tmp_path / "staged")
    program("download", f"/bin/mv '{staged}' '{chromium._playwright_path()}'")
    assert chromium.ensure_chromium().startswith(str(tmp_path / "browsers"))


@pytest.mark.parametrize("user", [0, 1000])
def test_a_stalled_download_gives_way_to_the_system_package(program, tmp_path, monkeypatch, user):
    monkeypatch.setattr(chromium, "_playwright_path", lambda: str(tmp_path / "absent"))
    monkeypatch.setattr(chromium, "DOWNLOAD_SECONDS", 0.05)
    monkeypatch.setattr("os.geteuid", lambda: user)
    program("download", "/bin/sleep 600")
    program("sudo", f": > '{tmp_path}/used-sudo'; \"$@\"")
    program("apt-get", f"[ $1 = install ] && /bin/mv '{program('staged')}' '{tmp_path}/bin/'$4")
    assert chromium.ensure_chromium() == str(tmp_path / "bin" / "chromium-headless-shell")
    assert (tmp_path / "used-sudo").exists() == (user != 0)


def test_with_no_way_to_install_the_message_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(chromium, "_playwright_path", lambda: str(tmp_path / "absent"))
    assert chromium.find_chromium() is None
    with pytest.raises(SystemExit, match="is on PATH"):
        chromium.ensure_chromium()
