"""A model-written reply in the manner of a hosted model, with every kind of markup that they use."""

import re

LONG_REPLY = """That sounds exhausting, and it makes sense that you feel stuck.
You have been carrying this for *weeks*.

## A plan for this week

1. **Keep one wake-up time.** Even after a bad night:
   - get up at 7:00,
   - and open the curtains.
2. **Write the worry down** before bed, as in "I feel ___ because ___."

It need not be perfect.

3. **Tell one person** how it went.

> A thought is not a fact.

| Thought | A kinder view |
|---|---|
| I always fail | I missed one deadline |

---

**小结：**先从一件小事开始。

Which of these feels possible tonight?"""


def words(text):
    """What must be the same in a message and on a page that draws it."""
    return re.findall(r"[^\s#>|-]+", text.replace("*", ""))
