"""The study that scripts/keep_study.py keeps. Its people are made up, and its counselors run on the scripted model."""

import json
import re
import shutil
from contextlib import ExitStack
from datetime import time
from itertools import product
from pathlib import Path

from ruamel.yaml import YAML

from benchmarks.model_server import ModelServer
from core.llm import Models
from study_protocol.analysis.export.writing import export
from study_protocol.chat.conversations import Conversations
from study_protocol.enrollment import links, passphrases, recruiting
from study_protocol.operations import amendments
from study_protocol.privacy import erasure
from study_protocol.reminders import choices
from study_protocol.reminders.sending import send_reminders
from study_protocol.review.posts import add_posts
from study_protocol.review.rating import RaterDesk
from study_protocol.review.transcripts import release
from study_protocol.safety.alerts import send_due
from study_protocol.store.review_tables import Post
from study_protocol.store.tables import Access, Assignment
from study_protocol.study import open_study
from study_protocol.timeline import actions
from tests.support.conversations import add_course
from tests.support.folders import write_folder
from tests.support.live import PASSPHRASE
from tests.support.mail import MailServer
from tests.support.marked import dump, marked_person
from tests.support.people import Clock, fill_in, finish, hear, rows, say
from tests.support.script import Script

KEPT = sorted(path.parent for path in Path(__file__).parents[1].glob("kept/*/facts.json"))
ARMS = ("caplus", "baseline", "macbt", "caiti", "agora")
POSTS = "post,text,arm,reply\np1,I cannot sleep.,agora,That is wearing.\np1,I cannot sleep.,baseline,Since when?\n"


def copy_of(kept, folder, model):
    """On this model server, since the one that it was made with has gone."""
    file = shutil.copytree(kept / "study", folder) / "protocol.yaml"
    file.write_text(re.sub(r"http://127\.0\.0\.1:\d+/v1", model.url, file.read_text("utf-8")), "utf-8")
    model.script = _script()
    return folder


def _script():
    """CaiTI's analyzer always finds poor sleep."""
    sleep = {"dimension": "Following regular schedule for bedtime & sleeping enough", "score": 1}
    (script := Script()).answers["Analysis"] = {"findings": [sleep], "wants": "nothing"}
    return script


def export_all(study, folder, now):
    """As written, since a later version may well anonymize better."""
    export(study, folder, "test", now, include_test=True, identified=True)


async def make(folder):
    clock, mail, place = Clock(), MailServer(), folder / "study"
    mail.start()
    with ModelServer(Script()) as model, ExitStack() as stack:
        stack.callback(mail.stop)
        write_folder(
            place,
            model,
            status="live",
            arms={"caplus": "caplus"},
            allocation={"method": "blocks", "factors": [], "per_arm_in_a_block": [1]},
            safety={"alerts": mail.alerts},
            reminders={"mail_server": mail.address("staff")},
            recruitment={"open_link": True, "eligibility": [{"question": "Are you an adult?", "must_be": True}]},
        )
        async with Models() as models:
            with open_study(place) as study:
                amendments.adopt(study, "test", clock())
                async with Conversations(study, models, clock) as conversations:
                    _, _, desk, _ = await marked_person(conversations, model, models)
            protocol = YAML().load(place / "protocol.yaml")
            protocol["arms"], model.script = {arm: arm for arm in ARMS}, _script()
            YAML().dump(protocol, place / "protocol.yaml")
            with open_study(place) as study:
                amendments.adopt(study, "test", clock())
                async with Conversations(study, models, clock) as conversations:
                    tokens = dict([await _through_day_one(conversations) for _ in ARMS])
                _the_rest(study, clock, folder, desk.rater_id)
                export_all(study, folder / "export", clock())
                counts = {name: len(found) for name, found in dump(study).items()}
    assert all(counts.values()), f"Add rows to every table: {counts}"
    for used in (*folder.glob("*.csv"), folder / "export/codebook.csv", folder / "export/manifest.json"):
        used.unlink()
    facts = {"now": clock().isoformat(), "tokens": tokens, "rows": counts}
    (folder / "facts.json").write_text(json.dumps(facts, indent=2) + "\n")


async def _through_day_one(conversations):
    study, now = conversations.study, conversations.clock()
    [invited] = links.invite(study, Access.PARTICIPANT, now)
    actions.start_visit(study, fill_in(study, who := invited.id, now), now)
    await hear(conversations, who)
    for text in ("I sleep badly, and I always ruin everything.", "房东又打电话来了。"):
        assert (await say(conversations, who, text)).error is None
    await finish(conversations, who)
    await conversations.reflect(who)
    fill_in(study, who, now)
    choices.choose(study, who, "person@example.org", time(14), now)
    return next(each.arm for each in rows(study, Assignment) if each.participant_id == who), invited.token


def _the_rest(study, clock, folder, rater):
    link = links.invitations(study, Access.RATER)[0].token
    passphrases.choose(study, passphrases.claimant(study, link, clock()), PASSPHRASE, clock())
    recruiting.enroll(study, recruiting.open_link(study, clock()), {}, {1: "no"}, "n" * 40, clock())
    erasure.erase(study, add_course(study, "baseline", ["Forget me."]), "test", clock())
    (roster := folder / "erased.csv").write_text("email\ngone@example.org\n")
    [listed] = recruiting.invite_roster(study, roster, Access.PARTICIPANT, "test", clock())
    erasure.erase(study, listed.id, "test", clock())
    (posts := folder / "posts.csv").write_text(POSTS)
    add_posts(study, posts, "Posts", clock())
    [post], desk = rows(study, Post), RaterDesk(study, rater, clock)
    release(study, post.id, None, clock())
    for score, (letter, item) in enumerate(product("AB", range(1, 6))):
        desk.rate(post.id, letter, item, score // 2 + 1)
    desk.rank(post.id, [2, 1])
    clock.skip(days=1, hours=2)
    send_reminders(study, clock)
    send_due(study, clock)
