"""TLS with the certificates that users supply."""

import subprocess

import pytest
from rpc import Client, outcome
from standing import SHORT_MATCH, Cluster


def certify(sumito, name, issuer=None, host=None, kind="DNS"):
    """Writes NAME.pem and NAME.key, and returns the certificate. With no host it is a CA."""
    options = ["-CA", f"{issuer}.pem", "-CAkey", f"{issuer}.key"] if issuer else []
    if host:
        options += ["-addext", f"subjectAltName={kind}:{host}",
                    "-addext", "basicConstraints=CA:FALSE"]
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-noenc", "-subj", f"/CN={name}", "-keyout",
                    f"{name}.key", "-out", f"{name}.pem", *options],
                   cwd=sumito.folder, check=True, capture_output=True)
    return (sumito.folder / f"{name}.pem").read_text()


@pytest.mark.parametrize("issuer, chain", [
    (None, []), ("root", []), ("root", ["root"]), ("middle", ["middle"]),
    ("middle", ["middle", "root"])],
    ids=["self-signed", "alone", "with-root", "with-intermediate", "whole-chain"])
def test_a_supplied_certificate_serves_and_no_other_passes_for_it(sumito, issuer, chain):
    issuers = {"root": certify(sumito, "root"), "middle": certify(sumito, "middle", "root")}

    def serve(name, signer, host, *options):
        own = certify(sumito, name, signer, host)
        sumito.write("chain.pem", own + "".join(issuers[link] for link in chain))
        return own, Cluster(sumito, "--tls-cert", "chain.pem", "--tls-key", f"{name}.key", *options)

    own, cluster = serve("own", issuer, "*.cluster.example", "--workers", 1)
    assert cluster.token("submitter")["certificate"].startswith(own)
    assert sumito.json(*SHORT_MATCH, "--join", "submitter.join")["games"] == 4
    cluster.stop()

    for signer, host, accepted in [(None, "*.cluster.example", False),
                                   (issuer, "other.example", False),
                                   (issuer, "*.cluster.example", bool(chain))]:
        _, cluster = serve("next", signer, host)
        if accepted:
            sumito.run("workers", "--join", "submitter.join")
        else:
            sumito.refuses("workers", "--join", "submitter.join", saying="does not match")
        cluster.stop()


@pytest.mark.parametrize("address", ["127.0.0.2", "::1"])
def test_a_certificate_for_an_ip_address_serves_at_another_address(sumito, address):
    certify(sumito, "own", host=address, kind="IP")
    Cluster(sumito, "--tls-cert", "own.pem", "--tls-key", "own.key").token("viewer")
    assert sumito.json("workers", "--join", "viewer.join") == {"workers": []}


def test_an_unusable_certificate_is_named(sumito):
    certificate = certify(sumito, "a", host="a.example")
    certify(sumito, "b", host="b.example")
    sumito.write("both.pem", certificate + (sumito.folder / "a.key").read_text())
    for files, saying in [(("a.pem", "b.key"), "a.pem does not match the key b.key"),
                          (("a.key", "a.key"), "not a certificate"),
                          (("a.pem", "a.pem"), "not an unencrypted private key"),
                          (("both.pem", "a.key"), "keep the private key out")]:
        sumito.refuses("coordinator", "--tls-cert", files[0], "--tls-key", files[1], saying=saying)
    sumito.refuses("coordinator", "--tls-cert", "a.pem", saying="go together")


def test_a_tls_port_answers_nothing_in_plain_text(shared):
    plain = Client({key: shared.owner[key] for key in ("address", "token")})
    assert outcome(plain.call, "ListJobs")[0] == "UNAVAILABLE"
