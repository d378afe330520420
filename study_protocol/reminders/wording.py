"""The words of a reminder.

`text/reminders-LANGUAGE.yaml` in the study's folder replaces any entry of
`study_protocol/reminders/text/reminders-en.yaml`. Each reminder must hold `{link}` and `{stop}`, and `code` must hold
`{code}`. If you write `day` and not `unfinished` or `questions`, it stands for those too.
"""

from pathlib import Path

from pydantic import Field, field_validator

from core.errors import InputError
from core.files.reading import Settings, YamlFile

_SHIPPED = Path(__file__).with_name("text")


class ReminderText(Settings):
    subject: str = Field(min_length=1)
    day: str
    unfinished: str
    questions: str
    last_questions: str
    unconfirmed: str
    code_subject: str = Field(min_length=1)
    code: str

    @field_validator("subject", "code_subject")
    @classmethod
    def _is_one_line(cls, value: str) -> str:
        return " ".join(value.split())

    @field_validator("day", "unfinished", "questions", "last_questions")
    @classmethod
    def _has_both_links(cls, value: str) -> str:
        if "{link}" not in value or "{stop}" not in value:
            raise ValueError("put in both {link} and {stop}, which stand for the person's link and the way to stop.")
        return value

    @field_validator("code")
    @classmethod
    def _has_the_code(cls, value: str) -> str:
        if "{code}" not in value:
            raise ValueError("put in {code}, which stands for the digits that confirm an address.")
        return value


def load_reminder_text(folder: Path, language: str) -> ReminderText:
    """English, under the shipped words in `language`, under the study's own."""
    name, file = f"reminders-{language}.yaml", YamlFile.read(_SHIPPED / "reminders-en.yaml")
    entries = file.data
    for path in (_SHIPPED / name, folder / "text" / name):
        if path.exists():
            file = YamlFile.read(path)
            if not isinstance(file.data, dict):
                raise InputError(f"{path} should hold entries such as 'subject: Your reminder for today'.")
            # A translation that lacks these entries should not send them in English.
            general = dict.fromkeys(("unfinished", "questions"), file.data["day"]) if "day" in file.data else {}
            entries |= general | file.data
    return file.validate_part(ReminderText, entries, ())
