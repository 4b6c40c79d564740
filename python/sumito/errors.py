"""Everything that can go wrong, as exceptions."""


class SumitoError(Exception):
    """The base of all the others."""


class InvalidInput(SumitoError, ValueError):
    """Something that the caller can correct: a bad option, engine or file."""


class NotFound(InvalidInput, LookupError):
    """There is no such job, engine or file."""


class AlreadyExists(InvalidInput):
    """The name is taken."""


class Refused(SumitoError):
    """Not as things stand: the engine is in use, say, or the games have been pruned."""


class PermissionDenied(SumitoError):
    """The token is unknown or revoked, or its role does not allow the call."""


class Unavailable(SumitoError, ConnectionError):
    """The coordinator cannot be reached, or has another certificate."""


class Damaged(SumitoError):
    """The store is damaged; `sumito verify` says where."""


class OutOfSpace(SumitoError):
    """The coordinator's disk is full, or a message is too large."""


class JobFailed(SumitoError):
    """The job ended with an error."""


class JobStopped(SumitoError):
    """The job was paused or cancelled before it was done."""


class WaitTimeout(SumitoError, TimeoutError):
    """The job is still running."""
