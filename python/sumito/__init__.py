"""Submit jobs to a Sumito cluster, and read their results.

import sumito

with sumito.connect("sumito-data") as cluster:
    job = cluster.submit("match", "default", "material", games=200, nodes=1000)
    print(job.wait()["elo"])
    games = job.frame("games")
"""

import pkgutil

from .cluster import Cluster, connect
from .data import TrainingData, read_data
from .engines import Engine
from .errors import (
    AlreadyExists,
    Damaged,
    InvalidInput,
    JobFailed,
    JobStopped,
    NotFound,
    OutOfSpace,
    PermissionDenied,
    Refused,
    SumitoError,
    Unavailable,
    WaitTimeout,
)
from .jobs import Job, JobStatus
from .network import Network

# The modules that a user has made with protoc, in a folder sumito/v1, can still be imported.
__path__ = pkgutil.extend_path(__path__, __name__)

__all__ = [
    "AlreadyExists",
    "Cluster",
    "Damaged",
    "Engine",
    "InvalidInput",
    "Job",
    "JobFailed",
    "JobStatus",
    "JobStopped",
    "Network",
    "NotFound",
    "OutOfSpace",
    "PermissionDenied",
    "Refused",
    "SumitoError",
    "TrainingData",
    "Unavailable",
    "WaitTimeout",
    "connect",
    "read_data",
]
