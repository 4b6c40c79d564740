"""The build's check that the coordinator's layers include only what they use."""

import re
import shutil
import subprocess

from harness import BUILD, ROOT


def check_of(layer):
    """The command that the build runs for this layer."""
    commands = subprocess.run(["ninja", "-C", BUILD, "-t", "commands", f"sumito_{layer}"],
                              capture_output=True, text=True, check=True).stdout
    uses = re.search(rf"-DFOLDER=\S+/{layer} (-DUSES=\S*) -P (\S+)", commands)
    return ["cmake", uses[1], "-P", uses[2]]


def test_a_backward_include_is_refused(tmp_path):
    for layer, forbidden in [("store", "coordinator/jobs/job.h"), ("web", "worker/play/referee.h"),
                             ("service", "coordinator/web/routes.h"), ("jobs", "../report/json.h")]:
        folder = shutil.copytree(ROOT / "coordinator" / layer, tmp_path / layer)
        program, *arguments = check_of(layer)
        check = [program, f"-DFOLDER={folder}", *arguments]
        subprocess.run(check, check=True)
        (folder / "new.cc").write_text(f'#include "{forbidden}"\n')
        refused = subprocess.run(check, capture_output=True, text=True, check=False)
        assert refused.returncode != 0 and forbidden in refused.stderr
