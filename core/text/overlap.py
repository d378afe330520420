"""Whether two texts speak of the same thing, going by their words."""

from core.text.words import words

_EMPTY = frozenset(
    """a an the and or but so of to in on at by for from with about as is are was were be been being am has have had do
    does did not no it its it's this that these those i i'm i've me my you your he she his her him they them their we our
    what when how why who there here just very really more any all some can will would could should client client's
    feel feels feeling thing things stuff topic talk talking right now um uh yeah like kind bit
    的 了 是 我 你 他 她 它 在 有 不 也 都 就 和 很 这 那 这个 那个 这些 这件 事 事情 话题 来访者 我的""".split()  # noqa: SIM905
)
_SAME = {"dad": "father", "mum": "mother", "mom": "mother", "job": "work", "爸": "父亲", "爸爸": "父亲", "我爸": "父亲"}
_SAME |= {"妈": "母亲", "妈妈": "母亲", "我妈": "母亲"}


def content_words(text: str) -> set[str]:
    """Cut to five letters, which is stemming enough for this."""
    found = (word.removesuffix("'s") for word in words(text) if word not in _EMPTY)
    return {_SAME.get(word, word)[:5].removesuffix("s") for word in found}


def mentions(text: str, topic: str, share: float = 0.5) -> bool:
    """Whether `text` has at least that share of the content words of `topic`."""
    wanted = content_words(topic)
    return bool(wanted) and len(wanted & content_words(text)) >= share * len(wanted)
