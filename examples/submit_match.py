"""Submits a match over gRPC and waits for its result: submit_match.py JOIN_FILE ENGINE ENGINE.

It needs the modules that protoc makes from Sumito's schemas; docs/installing.md has the command.
"""

import json
import sys
import uuid
from pathlib import Path
from typing import Any

import grpc
from sumito.v1 import control_pb2, job_pb2


def connect(join: dict[str, str]) -> Any:
    options: list[tuple[str, object]] = [("grpc.enable_http_proxy", 0)]
    if "certificate" not in join:
        return grpc.insecure_channel(join["address"], options)
    options.append(("grpc.ssl_target_name_override", join["server_name"]))
    trusted = grpc.ssl_channel_credentials(join["certificate"].encode())
    return grpc.secure_channel(join["address"], trusted, options)


def main(join_file: str, *engines: str) -> None:
    join = json.loads(Path(join_file).read_text())
    channel = connect(join)

    def call(method: str, request: Any) -> Any:
        send = channel.unary_unary(f"/sumito.v1.Control/{method}", type(request).SerializeToString,
                                   job_pb2.JobStatus.FromString)
        return send(request, metadata=[("authorization", f"Bearer {join['token']}")])

    job = call("Submit", control_pb2.SubmitRequest(
        spec={"conditions": {"rules": {"game": "ataxx"}, "limit": {"nodes": 1000}},
              "match": {"games": 100}},
        engines=[{"name": name} for name in engines],
        request_id=str(uuid.uuid4())))  # Sending the same request again would not repeat the job.
    while job.state == job_pb2.RUNNING:
        job = call("GetJob", control_pb2.JobRequest(id=job.id, wait_ms=1000))
    if job.state != job_pb2.DONE:
        sys.exit(f"job {job.id} is {job_pb2.JobState.Name(job.state).lower()} {job.error}")
    report = json.loads(job.report_json)
    print(f"job {job.id}: {report['elo']:+.0f} Elo in {job.games} games")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
