import pytest

from core.llm import ModelSpec
from study_protocol.protocol.scaffold import write_study
from study_protocol.readiness import review_study
from study_protocol.study import open_study


@pytest.mark.parametrize(
    ("model", "language", "warned"), [("local:360m", "zh", True), ("local:360m", "en", False), ("dry-run", "zh", False)]
)
def test_a_local_model_is_warned_of_outside_english(tmp_path, model, language, warned):
    write_study(tmp_path, "ca-plus", ModelSpec(name=model), language=language)
    with open_study(tmp_path) as study:
        assert any("speaks only English" in each.message for each in review_study(study)) == warned
