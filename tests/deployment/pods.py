"""Stands in for a kubelet: it starts a pod as the API server has it, in bubblewrap.

The root is a bare Debian 12 with the portable binary, and the rest is read from the Dockerfile.
"""

import base64
import json
import os
import re
import shlex
import shutil
import ssl
import subprocess
import urllib.request

from harness import BUILD, PATIENCE, ROOT, children_of

IMAGE = (ROOT / "docker/Dockerfile").read_text().rpartition("\nFROM ")[2]


def instruction(name):
    return re.search(rf"^{name} (.*)", IMAGE, re.MULTILINE)[1]


class Pod:
    def __init__(self, sumito, kubernetes, pod):
        self.sumito, self.spec, self.name = sumito, pod["spec"], pod["metadata"]["name"]
        (self.container,) = self.spec["containers"]
        user = self.spec["securityContext"]
        assert instruction("USER") == f"{user['runAsUser']}:{user['runAsGroup']}"
        assert self.container["securityContext"]["readOnlyRootFilesystem"]
        hosts = sumito.write("hosts", "127.0.0.1 localhost " + " ".join(
            service["metadata"]["name"] for service in kubernetes.get("services")["items"]) + "\n")
        root = BUILD / "roots/bookworm"
        for folder in ("data", "join", "home/sumito"):
            (root / folder).mkdir(exist_ok=True)
        (root / "etc/hosts").touch()
        shutil.copy(BUILD / "sumito-portable", root / "usr/local/bin/sumito.new")
        (root / "usr/local/bin/sumito.new").rename(root / "usr/local/bin/sumito")
        self.enter = ["--ro-bind", root, "/", "--dev", "/dev", "--proc", "/proc", "--ro-bind",
                      hosts, "/etc/hosts", "--chdir", instruction("WORKDIR"), "--unshare-pid",
                      "--unshare-uts", "--hostname", self.name, "--die-with-parent"]
        volumes = {volume["name"]: volume for volume in self.spec["volumes"]}
        for mount in self.container["volumeMounts"]:
            self.enter += ["--ro-bind" if mount.get("readOnly") else "--bind",
                           self.make_volume(kubernetes, volumes[mount["name"]]), mount["mountPath"]]
        self.enter += ["setpriv", f"--reuid={user['runAsUser']}", f"--regid={user['runAsGroup']}",
                       f"--groups={user['fsGroup']}", "--no-new-privs", "--bounding-set=-all",
                       "--inh-caps=-all", "env", "-i", "PATH=/usr/local/bin:/usr/bin",
                       *shlex.split(instruction("ENV"))]
        self.process = sumito.start(*self.enter, *json.loads(instruction("ENTRYPOINT")),
                                    *self.container["args"], program="bwrap")

    def make_volume(self, kubernetes, volume):
        """Root owns it, and the pod reaches it through fsGroup. A claim outlives the pod."""
        claim = volume.get("persistentVolumeClaim", {}).get("claimName")
        folder = self.sumito.folder / "volumes" / (claim or f"{self.name}-{volume['name']}")
        folder.mkdir(parents=True, exist_ok=True)
        group = self.spec["securityContext"]["fsGroup"]
        os.chown(folder, 0, group)
        folder.chmod(0o2775)
        if secret := volume.get("secret"):
            for name, text in kubernetes.get("secret", secret["secretName"])["data"].items():
                (folder / name).write_bytes(base64.b64decode(text))
                (folder / name).chmod(secret["defaultMode"])
        return folder

    def run(self, *command):
        """As `kubectl exec`."""
        return subprocess.run(["bwrap", *map(str, [*self.enter, *command])], check=True, text=True,
                              stdout=subprocess.PIPE, timeout=PATIENCE).stdout

    def fetch(self, scheme, port, path, headers=()):
        """As a kubelet does, it checks no certificate."""
        number = {entry["name"]: entry["containerPort"] for entry in self.container["ports"]}[port]
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}),
            urllib.request.HTTPSHandler(context=ssl._create_unverified_context()))
        request = urllib.request.Request(f"{scheme.lower()}://127.0.0.1:{number}{path}",
                                         headers=dict(headers))
        return opener.open(request, timeout=5).read().decode()

    def passes(self, probe):
        asked = self.container[probe]["httpGet"]
        try:
            return bool(self.fetch(asked["scheme"], asked["port"], asked["path"]))
        except OSError:
            return False

    def stop(self):
        """Sends SIGTERM to its program, and returns the exit status within the grace period."""
        (init,) = children_of(self.process.pid)
        (program,) = children_of(init)
        os.kill(program, 15)
        return self.process.wait(self.spec["terminationGracePeriodSeconds"])
