"""Serving a live study, whose staff need a passphrase."""

from tests.support.folders import write_folder

PASSPHRASE = "four quiet green herons"
_ABOUT = {"en": "This is a study of a counselor that is a program.", "zh": "这是一项关于人工智能咨询师的研究。"}


def write_live_folder(folder, model, mail, **settings):
    """One that `serve` accepts, once a clinician is invited."""
    safety = {"alerts": mail.alerts, "crisis_lines_confirmed": True, "accept_failing_model": "scripted-7b"}
    ready = {
        "status": "live",
        "contact": "study@example.org",
        "public_url": "http://localhost/lab",
        "questionnaires": {"intake": None, "accept_stand_in": ["paac", "ccs"]},
        "allocation": {"factors": []},
        "analysis": {},
        "safety": safety,
    }
    write_folder(folder, model, **ready | settings)
    for name in ("consent.md", "debrief.md"):
        (folder / name).write_text(_ABOUT[settings.get("language", "en")], "utf-8")
    return folder


def choose_passphrase(visitor):
    visitor.page.get_by_label("Passphrase").fill(PASSPHRASE)
    visitor.page.get_by_label("The same again").fill(PASSPHRASE)
    visitor.click("Save and go on")
    return visitor
