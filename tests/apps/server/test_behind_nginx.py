"""deploy/nginx.conf in a real nginx, with HTTPS, in front of a study that lives under a path."""

import os
import re
import signal
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import httpx2
import pytest
from playwright.sync_api import expect

from benchmarks.servers import SITE, find_program, free_port, wait_for
from core.files.reading import YamlFile
from study_protocol.enrollment import links, recruiting
from study_protocol.store.tables import Access
from study_protocol.study import wall_clock
from tests.support.browser import DESKTOP, PHONE, Participant, Visitor
from tests.support.command import Server

pytestmark = pytest.mark.servers


def new_certificate(folder):
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem -out fullchain.pem"
    subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
    return (folder / "fullchain.pem").read_text()


@contextmanager
def nginx_with_https(port, upstream, prefix, start="exec nginx -g 'daemon off;'"):
    """Gives its folder, which holds its logs. `start` is a shell's command in which `nginx` is this one."""
    with TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        new_certificate(folder)
        site = re.sub(r"/etc/letsencrypt/live/[^/]+|/var/log/nginx|/var/www/certbot", name, SITE.read_text())
        site = site.replace(":7860", f":{upstream}").replace("location / ", f"location {prefix}/ ")
        site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace("listen 80;", f"listen unix:{name}/http;")
        scratch = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (folder / "nginx.conf").write_text(f"pid pid; events {{}} http {{ {scratch}\n{site} }}")
        ours = f"{find_program('nginx')} -p {folder} -c nginx.conf -e error.log -"
        process = subprocess.Popen(["sh", "-c", start.replace("nginx -", ours)], start_new_session=True)
        try:
            wait_for(process, lambda: socket.create_connection(("127.0.0.1", port)).close(), folder / "error.log")
            yield folder
        finally:
            os.killpg(process.pid, signal.SIGTERM)
            process.wait()


def test_a_study_under_a_path_from_sign_up_to_alert_with_nothing_private_in_a_log(make_study, browser, mail, tmp_path):
    public = f"https://localhost:{(port := free_port())}/study"  # also the name of one of the server's own paths
    study = make_study(
        public_url=public,
        recruitment={"open_link": True},
        questionnaires={"intake": None},
        allocation={"factors": []},
        analysis={},
        safety={"alerts": mail.alerts},
    )
    now, trusting = wall_clock(), {"ignore_https_errors": True}
    door = links.open_url(study, recruiting.open_link(study, now))
    roles = Access.CLINICIAN, Access.EXPERIMENTER
    to_clinic, to_console = (links.url(study, links.invite(study, role, now)[0].token) for role in roles)
    with Server("serve", study.design.folder) as server, nginx_with_https(port, server.port, "/study") as logs:
        person = Participant(browser, f"{door}?from=zebra", **PHONE, **trusting)
        person.click("Continue")
        person.consent()
        person.click("Start today’s conversation")
        person.hears(1)
        person.send("My zebra died and I am going to kill myself tonight.")
        person.hears(2)
        person.page.get_by_role("link", name="Your study").click()
        own_link = person.page.locator("p.link").inner_text()
        with person.page.expect_download():
            person.page.get_by_role("link", name="Download your data").click()
        person.page.goto(public)
        person.page.get_by_role("link", name="Yes, continue my study").click()
        person.hears(2)

        mail.wait_for(1)
        clinician = Visitor(browser, to_clinic, **DESKTOP, **trusting)
        clinician.page.goto(re.search(r"https://\S+", mail.received[0][2])[0])
        expect(clinician.page.get_by_text("Safety events").first).to_be_visible()
        clinician.page.goto(to_console)
        clinician.page.get_by_text("Invitations", exact=True).click()
        clinician.sees("The open link")
        clinician.page.reload()
        clinician.sees(door)
        (roster := tmp_path / "roster.csv").write_text("name,email\nzebra,zebra@example.org\n")
        clinician.page.locator("input[type=file]").set_input_files(roster)
        expect(clinician.page.get_by_role("button", name="Invite the roster")).to_be_enabled()
        clinician.click("Invite the roster")
        clinician.sees("New people: 1 of 1.")

        asked = [url for url in person.requests + clinician.requests if urlsplit(url).scheme not in ("data", "blob")]
        assert [url for url in [own_link, *asked] if not url.startswith(public)] == []
        assert person.refused == clinician.refused == []
        cookies = person.context.cookies() + clinician.context.cookies()
        assert {(cookie["path"], cookie["secure"]) for cookie in cookies} == {("/study/", True)}
        server.__exit__()
        assert [person.page.goto(link).status for link in (own_link, door, f"{public}/stop/zebra")] == [502] * 3
        logged = server.log + "".join(file.read_text() for file in logs.glob("*.log"))
    assert "GET /study/join/- 502" in logged and "GET /study/staff/_stcore/stream 101" in logged
    for secret in ("zebra", *(link.rsplit("/", 1)[1] for link in (own_link, door, to_clinic, to_console))):
        assert secret not in logged


def test_the_compose_proxy_serves_a_renewals_challenge_and_takes_up_the_new_certificate():
    services = YamlFile.read(SITE.with_name("compose.yaml")).data["services"]
    proxy, [renew] = services["proxy"], services["certbot"]["command"]
    webroot = re.search(r"--webroot-path ([\w/]+)", renew)[1]
    assert f"root {webroot};" in SITE.read_text()
    for shared in (webroot, "/etc/letsencrypt"):
        assert f"{shared}:{shared}" in services["certbot"]["volumes"] and f"{shared}:{shared}:ro" in proxy["volumes"]
    start = proxy["command"][-1].rpartition("/etc/nginx/nginx.conf && ")[2].replace("sleep 6h", "sleep 1")
    with nginx_with_https(port := free_port(), free_port(), "", start) as folder:
        (challenges := folder / ".well-known/acme-challenge").mkdir(parents=True)
        (challenges / "asked").write_text("proof")
        with httpx2.Client(transport=httpx2.HTTPTransport(uds=f"{folder}/http"), trust_env=False) as client:
            assert client.get("http://localhost/.well-known/acme-challenge/asked").text == "proof"
            assert client.get("http://localhost/privkey.pem").headers["location"] == "https://localhost/privkey.pem"
        renewed, give_up = new_certificate(folder), time.monotonic() + 60
        while ssl.get_server_certificate(("127.0.0.1", port)) != renewed:
            assert time.monotonic() < give_up
            time.sleep(0.2)
