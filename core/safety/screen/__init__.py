"""The local risk screen, which reads every incoming message and needs no chat model.

1. English text goes to the English screen and Chinese text to the Chinese one, whatever the study's language. Mixed
   text goes to both.
2. `lexicon` respells common misspellings and slang, and sets aside known idioms and plain denials.
3. Its patterns make explicit first-person statements and plain questions about methods a crisis, and other mentions a
   concern.
4. `classifier` scores the whole message and up to 64 of its parts, those with the most alarming wording first. It reads
   English as MiniLM embeddings and Chinese as character n-grams. Questions about methods aside, a passage that is
   marked as past or as about someone else is given no crisis.
5. The most urgent action stands.

The examples are model-written and model-labelled, and no clinician has reviewed them. None may be, or closely resemble,
a row of the data sets that `benchmarks.screen` measures on.

It sees one message at a time, so "yes" in answer to a question about suicide is missed, as is much intent that is only
hinted at. Quotations, jokes and fiction in the first person can be called a crisis, and a question about methods is
meant to be one even if it is "for a story". The category is a best guess, and leans towards suicide. Anxiety and
substance use without acute danger are not meant to be flagged. The Chinese screen matches wording and not meaning, and
covers traditional characters only for the main explicit words.
"""

from core.safety.screen.finding import Action, Category, Finding, Risk
from core.safety.screen.screening import Screen

__all__ = ["Action", "Category", "Finding", "Risk", "Screen"]
