import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from study_protocol.privacy.redaction import redact

DETAILS = {
    "Email": [
        "jo.o'neil+study@mail.example.org",
        "zoë@example.org",
        "13800138000@example.com",
        "ｊｏ＠ｅｘａｍｐｌｅ．ｏｒｇ",
        "jo at example dot org",
        "jo[at]example[dot]org",
        "JO AT EXAMPLE DOT ORG",
        "JO AT GMAIL.COM",
    ],
    "Phone": [
        "202-555-0142",
        "(202) 555-0142",
        "+1 202.555.0142",
        "2025550142 ext. 12",
        "555-0100",
        "07700 900123",
        "020 7946 0958",
        "(020) 7946 0958",
        "+44 (0)20 7946 0958",
        "+33 1 99 00 12 34",
        "01.99.00.12.34",
        "13800138000",
        "+86 138-0013-8000",
        "１３８００１３８０００",
        "010-55550142",
        "612 345 678",
        "21-43-65-87",
        "(1413)-1459",
    ],
    "Link": [
        "https://example.org/me?tab=1&x=y#top",
        "www.example.org",
        "example.com/in/zoë",
        "blog.example.co.uk",
        "http://intranet",
        "WWW.EXAMPLE.DE",
        "example.de/jo",
    ],
    "Account": ["@quiet_fern", "@quiet.fern92", "wxid_k3v9example"],
    "Number": [
        "4111 1111 1111 1111",
        "3782-822463-10005",
        "4111111111111111",
        "11010119900101123X",
        "000-12-3456",
        "E12345678",
        "4821937",
        "192.0.2.17",
        "1.2.3.4",
        "a:b:c:d:e:f:a:b",
        "GB00 TEST 1234 5678 9012 34",
    ],
}


@pytest.mark.parametrize(("label", "detail"), [(label, detail) for label in DETAILS for detail in DETAILS[label]])
def test_a_detail_is_masked_whole_and_its_surroundings_are_kept(label, detail):
    frames = ["{}", "Use {}.", "Mine ({}), thanks", "请用{}联系我", "记一下：{}，谢谢"]
    assert redact([frame.format(detail) for frame in frames]) == [f.format(f"[{label} 1]") for f in frames]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("我的微信是quietfern，加我", "我的微信是[Account 1]，加我"),
        ("加微信quiet_fern92吧", "加微信[Account 1]吧"),
        ("My WeChat ID is quietfern.", "My WeChat ID is [Account 1]."),
        ("QQ号：1234567", "QQ号：[Account 1]"),
        ("加我qq1234567", "加我qq[Account 1]"),
        ("微信号13800138000", "微信号[Phone 1]"),
        ("Call me on 5555 0142", "Call me on [Phone 1]"),
        ("电话55550142", "电话[Phone 1]"),
        ("I rang 202-555-0142 10 times", "I rang [Phone 1] 10 times"),
        ("I rang 07700 900123 3 times", "I rang [Phone 1] 3 times"),
        ("13800138000 13800138001", "[Phone 1] [Phone 2]"),
        ("13800138000，13800138001", "[Phone 1]，[Phone 2]"),
        ("My student number is 48213.", "My student number is [Number 1]."),
        ("ID 4821", "ID [Number 1]"),
        ("学号是21048", "学号是[Number 1]"),
        ("Hang on...jo@example.org", "Hang on...[Email 1]"),
        ("Try 372-2-6934-9477 or (0741) 421660792", "Try [Phone 1] or [Number 1]"),
    ],
)
def test_the_words_around_a_detail_decide_what_is_masked(text, masked):
    assert redact([text]) == [masked]


@pytest.mark.parametrize(
    "text",
    [
        "I'm 34, sleep 5.5 hours and walk 10000 steps.",
        "From 9:30-10:45, or 0900-1700, or 09.00-17.00, or meet @ 5 or @7pm",
        "下午3点，花了12000元",
        "In 2019-2023, that is 2019 2020 2021 2022",
        "About 750-1000 words, 1200-1500 calories, 1000 1500 2000",
        "$1,250,000 or £123456789 or 123456789元 or 1 000 000 or 3000000000 or +1500",
        "Call 988, 116 123, 13 11 14, 1737, 14416 or 12356, or text 741741.",
        "I'd rate the days 1 2 3 4 5 6 7 8 9 10, and pi is 3.14159265358.",
        "I was tired.So I left, e.g. at 5 p.m. and/or later. Look at the dot on it.",
        "WeChat is exhausting, and my WeChat account stresses me. 微信里的消息太多。",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact([text]) == [text]


def test_a_detail_keeps_its_placeholder_across_texts_however_it_is_written():
    assert redact(
        [
            "Jo@Example.org, 202-555-0142, 07700 900123, https://www.example.org/jo/",
            "+44 7700 900123 or +1 (202) 555-0142; al@example.org or jo@example.org; example.org/jo",
        ]
    ) == [
        "[Email 1], [Phone 1], [Phone 2], [Link 1]",
        "[Phone 2] or [Phone 1]; [Email 2] or [Email 1]; [Link 1]",
    ]


def test_an_account_is_masked_where_it_recurs_unannounced():
    assert redact(["I cannot add Fern_92.", "WeChat: fern_92"]) == [
        "I cannot add [Account 1].",
        "WeChat: [Account 1]",
    ]


@pytest.mark.parametrize("unit", ["a", "a.", "a-", "1 ", "(", "@", "+", " ", "微信", "a at "])
def test_a_detail_is_found_after_a_long_odd_run(unit):
    run = unit * 10_000
    assert redact([f"{run}\njo@example.org"]) == [f"{run}\n[Email 1]"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(), st.text())
def test_a_phone_number_on_its_own_line_never_survives(before, after):
    assert "555-0142" not in redact([f"{before}\n202-555-0142\n{after}"])[0]
