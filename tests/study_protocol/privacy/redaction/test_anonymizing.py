"""The examples are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from study_protocol.privacy.redaction import DetailKind, Piece, Term, anonymize, redact, terms_in


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Oluwaseun never rang back.", "[Person 1] never rang back."),
        ("Then Ludwig van der Meer left.", "Then [Person 1] left."),
        ("I met O'Brien and Anne-Marie", "I met [Person 1] and [Person 2]"),
        ("Dr. Patel and Dr Green like my green coat.", "Dr. [Person 1] and Dr [Person 2] like my green coat."),
        ("hi im priya and my boss kwame hates me", "hi im [Person 1] and my boss [Person 2] hates me"),
        ("i went with john", "i went with [Person 1]"),
        ("I HATE MY JOB AND PRIYA", "I HATE MY JOB AND [Person 1]"),
        ("My friend Christian is late", "My friend [Person 1] is late"),
        ("We flew to New York, then the Czech Republic.", "We flew to [Place 1], then the [Place 2]."),
        ("i work at tesco in leeds", "i work at [Organization 1] in [Place 1]"),
        ("I work at Bright Futures.", "I work at [Organization 1]."),
        ("I work at Google.", "I work at [Organization 1]."),
        ("She left Oakwood High for the University of Hull.", "She left [Organization 1] for the [Organization 2]."),
        ("Flat 2, 14 Mill Lane, Hexham, NE46 1AB. I like hexham.", "[Place 1]. I like [Place 2]."),
        ("i live at 14 elm road", "i live at [Place 1]"),
        ("On 3 March, yes, March 3rd, or the fourth of July", "On [Date 1], yes, [Date 1], or the [Date 2]"),
        (
            "Then Layla al-Qaderi and Marco d'Avenzo came. Qaderi left.",
            "Then [Person 1] and [Person 2] came. [Person 1] left.",
        ),
        ("I rang Omar ibn Talhun, then Maria de los Olmedos", "I rang [Person 1], then [Person 2]"),
        ("my friend yusuf el bakrawi rang", "my friend [Person 1] rang"),
        ("I saw Emma quillfeather there", "I saw [Person 1] there"),
        ("my snap is vexlorn, add vexlorn", "my snap is [Account 1], add [Account 1]"),
        ("discord: night.owl#4412 or u/quiet_fern or moss_42", "discord: [Account 1] or [Account 2] or [Account 3]"),
        ("我的抖音号是 mossfern", "我的抖音号是 [Account 1]"),
        ("it was at 7 brindlecombe mews", "it was at [Place 1]"),
        ("we live at 22 cherry walk now", "we live at [Place 1] now"),
        ("I'm 93, my 101-year-old aunt, 我今年95岁", "I'm [Number 1], my [Number 2]-year-old aunt, 我今年[Number 3]岁"),
        ("It was March the twenty first", "It was [Date 1]"),
        ("my cat❤️named zorbo", "my cat❤️named [Person 1]"),
        ("2026-03-02 14:30, 02/03/2026, 02.03.2026 or 20260302", "[Date 1], [Date 2], [Date 3] or [Date 4]"),
        ("2026年3月2日下午，还有五月二十号", "[Date 1]下午，还有[Date 2]"),
        ("我和张伟吵架了，他在腾讯上班。", "我和[Person 1]吵架了，他在[Organization 1]上班。"),
        ("王老师说我总是想太多", "[Person 1]说我总是想太多"),
        ("我室友陈晓雯不理我，晓雯以前不这样", "我室友[Person 1]不理我，[Person 1]以前不这样"),
        ("我在北京大学读书，住在朝阳区建国路88号", "我在[Organization 1]读书，住在[Place 1]"),
        ("今天和Priya去了上海", "今天和[Person 1]去了[Place 1]"),
    ],
)
def test_names_places_and_dates_are_masked(text, masked):
    assert redact([text]) == [masked]


@pytest.mark.parametrize(
    "text",
    [
        "I hope so. Hope is all I have. Will it work? Mark my words.",
        "my friend will call later, with hope",
        "On Monday, or in May, or at Christmas, Mom and I spoke Spanish.",
        "3 may be enough. I march 5 miles, feel 7/10 and worry 24/7.",
        "It is a 5 minute walk down the road.",
        "Mm-hmm. I-I know. Ugh. Overthinking again. Sertraline, CBT and my GP help with the OCD.",
        "my mom doesnt care, and i talked to somone with anxeity",
        "I AM SO TIRED OF THIS",
        "instagram is exhausting, like youtube, podcasts. i snap at people and cant handle stress",
        "i have 2 really close friends, a 10 minute walk away, and 3 good days in a row",
        "I'm 89 and I'm 100% sure. I am 95 kg, with 90 days to go.",
        "The reply to [Person 2] was un-American, says C-QKWMXZ.",
        "谢谢你，我明白了，这段时间压力很大，高三了，有点东西想不通",
    ],
)
def test_ordinary_talk_is_left_alone(text):
    assert redact([text]) == [text]


def test_one_person_keeps_one_placeholder_across_texts():
    texts = ["maybe priya, who knows", "Tom saw Priya’s car.", "That is Priya Nair. Ms Nair to you."]
    assert redact(texts) == [
        "maybe [Person 1], who knows",
        "[Person 2] saw [Person 1]’s car.",
        "That is [Person 1]. Ms [Person 1] to you.",
    ]


def test_people_who_share_a_name_stay_apart():
    assert redact(["Sam Jones met Sam Patel.", "Patel won."]) == ["[Person 1] met [Person 2].", "[Person 2] won."]


def test_a_name_that_is_also_a_word_is_masked_only_as_a_name():
    texts = ["My brother Will is ill.", "Will you help? I will. Will came home.", "i told will about free will"]
    assert redact(texts) == [
        "My brother [Person 1] is ill.",
        "Will you help? I will. [Person 1] came home.",
        "i told [Person 1] about free will",
    ]


def test_hidden_terms_are_masked_however_they_are_typed():
    hide = [
        Term("the  bakery", DetailKind.ORGANIZATION),
        Term("555 0100", DetailKind.PHONE),
        Term("Al", DetailKind.PERSON),
    ]
    assert redact(["The Bakery, also AL, 555.0100, 和al说"], hide=[*hide, Term(" ", DetailKind.PERSON)]) == [
        "[Organization 1], also [Person 1], [Phone 1], 和[Person 1]说"
    ]


def test_a_term_is_masked_only_as_whole_words():
    hide = [Term("Don", DetailKind.PERSON), Term("no no", DetailKind.PLACE)]
    assert redact(["DON'T abandon don, or piano no no"], hide=hide) == ["DON'T abandon [Person 1], or piano [Place 1]"]


def test_a_terms_own_punctuation_is_part_of_it():
    hide = [Term("@kit", DetailKind.ACCOUNT), Term("acme co.", DetailKind.ORGANIZATION)]
    assert redact(["my kit, @KIT, acme  co. and acme co"], hide=hide) == [
        "my kit, [Account 1], [Organization 1] and acme co"
    ]


def test_hiding_will_spares_the_verb_unless_it_is_given_in_lower_case():
    assert redact(["Ask Will. I will."], hide=[Term("Will", DetailKind.PERSON)]) == ["Ask [Person 1]. I will."]
    assert redact(["Ask Will. I will."], hide=[Term("will", DetailKind.PERSON)]) == ["Ask [Person 1]. I [Person 1]."]


def test_kept_texts_show_again_unless_they_are_hidden():
    texts = ["I read Sigmund Freud to Priya Nair on 3 March."]
    assert redact(texts, keep=["sigmund FREUD", "3 march"]) == ["I read Sigmund Freud to [Person 1] on 3 March."]
    assert redact(texts, keep=["Priya Nair", "Nair"], hide=[Term("nair", DetailKind.PERSON)]) == [
        "I read [Person 1] to Priya [Person 2] on [Date 1]."
    ]


def test_overlapping_terms_leave_nothing_of_either():
    hide = [Term("red barn", DetailKind.PLACE), Term("barn owls", DetailKind.ORGANIZATION)]
    assert anonymize(["the red barn owls", ""], hide=hide) == [
        [Piece("the ", None), Piece("red barn owls", "[Place 1]")],
        [],
    ]


@pytest.mark.parametrize(
    ("details", "terms"),
    [
        ("my sister sam, 555 0100", {("Sam", "Person"), ("555 0100", "Phone")}),
        ("Will (brother) will@example.org", {("Will", "Person"), ("will@example.org", "Email")}),
        ("my best friend kwame mensah", {("Kwame Mensah", "Person")}),
        ("妈妈 李秀英 13800138000", {("李秀英", "Person"), ("13800138000", "Phone")}),
        ("just my mum", set()),
    ],
)
def test_a_safety_contact_becomes_terms(details, terms):
    assert {(term.text, term.label) for term in terms_in(details)} == terms


_FRAGMENTS = st.sampled_from(
    ["Dr ", "Priya", " of ", "İ", "ß", "王", "老师", "3 May", ". ", "A", "van ", "'s", " ", "\n"]
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.lists(_FRAGMENTS | st.text(max_size=5)).map("".join), max_size=3), st.text(max_size=4))
def test_the_pieces_join_back_to_the_original(texts, term):
    pieces = anonymize(texts, hide=[Term(term, DetailKind.PERSON)])
    assert ["".join(piece.text for piece in each) for each in pieces] == texts
