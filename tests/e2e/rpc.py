"""Sumito's gRPC API from Python: a client, and a coordinator that hands out what it is told to."""

import contextlib
import functools
import hashlib
import importlib
import queue
import subprocess
import sys
import tempfile
from concurrent import futures
from types import SimpleNamespace

import grpc
from harness import PATIENCE, ROOT


@functools.cache
def api():
    """Every message and enum value by its name, and in `methods` every method's descriptor."""
    proto = ROOT / "proto"
    schemas = sorted((proto / "sumito" / "v1").glob("*.proto"))
    with tempfile.TemporaryDirectory() as folder:
        protoc = ["protoc", f"--python_out={folder}"]
        subprocess.run([*protoc, f"-I{proto}", *schemas], check=True)
        # Under its own path it would be hidden by the grpc package.
        subprocess.run([*protoc, f"-I{proto}/grpc/reflection/v1alpha", "reflection.proto"],
                       check=True)
        sys.path.insert(0, folder)
        modules = [importlib.import_module(name) for name in
                   ["reflection_pb2", *(f"sumito.v1.{schema.stem}_pb2" for schema in schemas)]]
        sys.path.remove(folder)
    names = {name: value for module in modules for name, value in vars(module).items()
             if name[0].isupper()}
    methods = {method.name: method for module in modules
               for service in module.DESCRIPTOR.services_by_name.values()
               for method in service.methods}
    return SimpleNamespace(**names, methods=methods)


def sha256(content):
    return hashlib.sha256(content).hexdigest()


class Outbox(queue.SimpleQueue):
    """The sending half of a stream that stays open until the `with` block ends."""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.put(None)

    def __iter__(self):
        return iter(self.get, None)


class Client:
    """Holds the contents of a join file. An empty token sends no header."""

    def __init__(self, join):
        self.metadata = [("authorization", f"Bearer {join['token']}")] if join["token"] else []
        options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1),
                   ("grpc.http2.bdp_probe", 0)]  # A fixed window: what is not read is not sent.
        if "certificate" in join:
            self.channel = grpc.secure_channel(
                join["address"], grpc.ssl_channel_credentials(join["certificate"].encode()),
                [*options, ("grpc.ssl_target_name_override", join["server_name"])])
        else:
            self.channel = grpc.insecure_channel(join["address"], options)

    def stream(self, name, requests):
        """The replies. On the wire every kind of call is a pair of streams."""
        method = api().methods[name]
        return self.channel.stream_stream(
            f"/{method.containing_service.full_name}/{name}",
            lambda request: request.SerializeToString(),
            getattr(api(), method.output_type.name).FromString,
        )(iter(requests), metadata=self.metadata, timeout=PATIENCE)

    def call(self, name, /, **fields):
        """Sends one request, and returns all the replies."""
        request = getattr(api(), api().methods[name].input_type.name)(**fields)
        return list(self.stream(name, [request]))

    def upload(self, content, chunk=1 << 20):
        chunks = (api().FileChunk(data=content[start:start + chunk])
                  for start in range(0, len(content), chunk))
        (reply,) = self.stream("Upload", chunks)
        return reply.sha256


def outcome(call, *arguments, **fields):
    """The name of the status that the call ends with, and its message."""
    try:
        call(*arguments, **fields)
    except grpc.RpcError as error:
        return error.code().name, error.details()
    return "OK", ""


class MockCoordinator(contextlib.AbstractContextManager):
    """Lets any worker in on loopback, and serves `files`, whatever their hashes claim."""

    def __init__(self):
        self.files = {}
        self.hellos = queue.SimpleQueue()
        self._results = queue.SimpleQueue()
        self._outbox = Outbox()
        self._leases = 0
        handlers = grpc.method_handlers_generic_handler("sumito.v1.Cluster", {
            "Work": grpc.stream_stream_rpc_method_handler(
                self._work, api().WorkerMessage.FromString,
                api().CoordinatorMessage.SerializeToString),
            "Download": grpc.unary_stream_rpc_method_handler(
                self._download, api().FileRequest.FromString, api().FileChunk.SerializeToString)})
        self._server = grpc.server(futures.ThreadPoolExecutor(4), [handlers])
        self.join = {"version": 1, "token": "5ec2" * 16,
                     "address": f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"}
        self._server.start()

    def __exit__(self, *_):
        self._outbox.put(None)
        self._server.stop(0).wait()

    def play(self, engine):
        """The worker's result for one game of `engine` against itself."""
        self._leases += 1
        self._outbox.put(api().CoordinatorMessage(batches=[api().Batch(
            lease={"id": self._leases}, engines={0: api().Engine(**engine)},
            conditions={"rules": {"game": "ataxx"}, "limit": {"nodes": 10}},
            units=[{"kind": "SELF_PLAY", "engines": [0], "start": "x5o/7/7/7/7/7/o5x x 0 1"}])]))
        return self._results.get(timeout=PATIENCE)

    def _work(self, messages, _context):
        self.hellos.put(next(messages).hello)
        for order in self._outbox:
            yield order
            self._results.put(next(m.result for m in messages if m.HasField("result")))

    def _download(self, request, _context):
        yield api().FileChunk(data=self.files[request.sha256])
