"""The errors that a user is meant to read. Each says what is wrong, where, and what to do."""


class CounselLabError(Exception):
    """A failure to be shown without a traceback."""


class InputError(CounselLabError):
    """A file, option or answer that cannot be used as given."""


class ModelError(CounselLabError):
    """A model gave no usable answer, retries included. If a reply lets it pass, the participant is offered a retry."""


class RefusalError(ModelError):
    """The provider's content filter would not read the prompt, or withheld the answer."""


class StorageError(CounselLabError):
    """The database cannot be read or written for now, as when its disk is full or it is restarting."""
