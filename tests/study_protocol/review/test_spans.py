from study_protocol.review.spans import Span, mask


def finder(word, label):
    return lambda text: [Span(text.index(word), text.index(word) + len(word), label, word)] if word in text else []


def test_each_label_is_numbered_by_first_appearance_across_texts():
    finders = [finder("Ada", "Name"), finder("Bo", "Name"), finder("Leeds", "Place")]
    assert mask(["Bo, in Leeds", "", "Ada and Bo"], finders) == ["[Name 1], in [Place 1]", "", "[Name 2] and [Name 1]"]


def test_overlapping_spans_leave_nothing_of_either():
    assert mask(["-abcde-"], [finder("cde", "B"), finder("abc", "A"), finder("b", "C")]) == ["-[A 1]-"]


def test_the_longest_span_and_then_the_earlier_finder_gives_the_label():
    assert mask(["abc"], [finder("ab", "A"), finder("abc", "B"), finder("abc", "C")]) == ["[B 1]"]
