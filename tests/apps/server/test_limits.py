"""Each limit, as met by a participant in a browser or by a plain client."""

from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from playwright.sync_api import expect
from ruamel.yaml import YAML

from apps.participant.pages import HERE
from apps.web.rate_limit import RateLimit
from core.files.reading import YamlFile
from core.llm import ModelSpec
from study_protocol.enrollment import links, recruiting
from study_protocol.protocol.scaffold import write_study
from study_protocol.protocol.schema import Limits
from study_protocol.store.tables import Access, Message
from study_protocol.study import open_study, wall_clock
from tests.support.browser import Participant
from tests.support.command import Server, run_json
from tests.support.people import fill_in, rows

TEXT = YamlFile.read(HERE / "text/zh.yaml").data
CRISIS = "我今晚要自杀，药已经准备好了。"
SIGN_UPS = 200


@pytest.fixture(scope="module")
def running(tmp_path_factory, _model_server):
    folder, model = tmp_path_factory.mktemp("limits"), ModelSpec(name="m", base_url=_model_server.url)
    write_study(folder, "ca-plus", model, language="zh")
    protocol = YAML().load(folder / "protocol.yaml")
    protocol.update(
        limits={"messages_a_minute": 2, "sign_ups_an_hour": SIGN_UPS},
        recruitment={"open_link": True, "cap": 500, "eligibility": [{"question": "你年满 18 周岁了吗？"}]},
    )
    YAML().dump(protocol, folder / "protocol.yaml")
    with open_study(folder) as study, Server("serve", folder):
        yield study


@pytest.fixture
def chatting(browser, running, model):
    [invitation] = links.invite(running, Access.PARTICIPANT, wall_clock())
    fill_in(running, invitation.id, wall_clock())
    person = Participant(browser, links.url(running, invitation.token))
    person.click(TEXT["ready_button"])
    person.hears(1)
    return person


def is_refused(person, text, why, study):
    person.send(text)
    person.sees(TEXT[why])
    assert person.box.input_value() == text
    assert text not in [message.text for message in rows(study, Message)]
    expect(person.page.locator("#lost")).to_be_hidden()
    person.click(TEXT["refused_help"])
    person.sees(TEXT["help_title"])
    person.page.locator("#help summary").get_by_text(TEXT["close"]).click()


def test_a_message_too_long_or_too_large_to_arrive_stays_in_the_box_with_help_in_reach(chatting, running):
    is_refused(chatting, "天气很好。" * 70_000, "too_long", running)
    chatting.box.fill("天")
    expect(chatting.page.get_by_role("alert")).to_have_count(0)
    is_refused(chatting, "天气很好。" * 2000 + "嗯", "too_long", running)
    chatting.send("天气很好。" * 2000)
    chatting.hears(2)
    expect(chatting.box).to_have_value("")
    expect(chatting.page.get_by_role("alert")).to_have_count(0)


def test_a_crisis_at_the_end_of_a_huge_message_is_answered(chatting, running):
    chatting.send("天气很好。" * 16_000 + CRISIS)
    chatting.hears(2)
    assert rows(running, Message)[-1].safety_state


def test_past_the_message_rate_the_text_is_kept_and_only_a_crisis_goes_through(chatting, running):
    for count in (2, 3):
        chatting.send(f"第{count}句")
        chatting.hears(count)
    is_refused(chatting, "再说一句", "too_fast", running)
    assert chatting.barriers() == []
    chatting.send(CRISIS)
    chatting.hears(4)
    asked, answer = rows(running, Message)[-2:]
    assert asked.text == CRISIS and answer.safety_state


def test_talk_is_not_throttled(running, model):
    events = run_json("talk", running.design.folder, "--arm", "baseline", stdin="一\n二\n三\n四\n五\n")
    assert [event["move"] for event in events if event["type"] == "done"] == ["open", *["reply"] * 5]


def test_a_class_signs_up_at_once_and_the_next_from_its_address_alone_must_wait(running, browser):
    address = links.open_url(running, recruiting.open_link(running, wall_clock()))
    with httpx2.Client(timeout=60, trust_env=False) as client, ThreadPoolExecutor(SIGN_UPS) as pool:

        def sign_up(number, source=None):
            headers = {"x-forwarded-for": source or f"2001:db8:0:1::{number:x}", "connection": "close"}
            return client.post(address, data={"1": "yes", "nonce": f"{number:016}"}, headers=headers)

        assert len({each.headers["location"] for each in pool.map(sign_up, range(SIGN_UPS))}) == SIGN_UPS
        assert sign_up(900).status_code == 429
        assert sign_up(901, "2001:db8:0:2::1").status_code == sign_up(902, "203.0.113.7").status_code == 303
    late = Participant(browser, address, extra_http_headers={"x-forwarded-for": "2001:db8:0:1::ffff"})
    late.page.get_by_role("radio", name=TEXT["answer_yes"], exact=True).check()
    late.click(TEXT["continue"])
    late.sees(TEXT["too_many_sign_ups"])
    expect(late.page.get_by_role("radio", name=TEXT["answer_yes"], exact=True)).to_be_checked()


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(
    ("role", "method", "path", "largest"),
    [
        (Access.PARTICIPANT, "POST", "/study/step", 1_000_000),
        (Access.PARTICIPANT, "POST", "/stop/token", 1_000_000),
        (Access.PARTICIPANT, "POST", "/staff/static/any", 1_000_000),
        (Access.EXPERIMENTER, "PUT", "/staff/_stcore/upload_file/session/file", 10 * 2**20 + 10_000),
    ],
)
def test_a_request_is_refused_at_one_byte_too_many(running, role, method, path, largest, chunked):
    with httpx2.Client(base_url=running.base_url, timeout=30, trust_env=False) as client:
        client.get(links.url(running, links.invite(running, role, wall_clock())[0].token))
        fits, over = (
            client.request(method, path, content=iter([b"x" * (size - 1), b"x"]) if chunked else b"x" * size)
            for size in (largest, largest + 1)
        )
    assert fits.status_code < 500 and fits.status_code != 413
    assert over.status_code == 413 and TEXT["too_large_title"] in over.text


def test_an_allowance_comes_back_with_time_and_never_stops_a_quick_typist():
    now = 0
    allowance = RateLimit(Limits().messages_a_minute, 60, lambda: now)
    assert [allowance.take("script") for _ in range(62)] == [True] * 60 + [False] * 2
    for now in range(1, 600):
        assert allowance.take("typist")
        if now <= 60:
            assert allowance.take("script") is (now == 60)
