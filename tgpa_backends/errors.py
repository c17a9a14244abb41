"""The errors that a caller can cause. The command prints each as one message."""


class TGPAError(Exception):
    """Base of every error raised on purpose."""


class InputError(TGPAError, ValueError):
    """An argument is out of range, or does not fit the others."""


class FileFormatError(InputError):
    """A file is broken or ambiguous."""


class LimitError(InputError):
    """The request cannot finish or cannot fit in memory."""


class BackendError(InputError):
    """The backend is unknown, or cannot do what was asked."""


class MissingLibraryError(BackendError, ImportError):
    """An optional library is not installed."""


class NotAGraphError(TGPAError, TypeError):
    """No backend recognises the object."""
