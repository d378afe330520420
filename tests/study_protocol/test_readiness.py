import pytest

from study_protocol.readiness import review_study


@pytest.mark.parametrize(
    ("model", "language", "warned"), [("local:360m", "zh", True), ("local:360m", "en", False), ("dry-run", "zh", False)]
)
def test_a_local_model_is_warned_of_outside_english(make_study, model, language, warned):
    found = review_study(make_study(model=model, language=language))
    assert any("speaks only English" in each.message for each in found) == warned
