#include "coordinator/control/endpoint.h"

#include <arpa/inet.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <array>
#include <memory>

#include "coordinator/store/catalog_tables.h"
#include "core/process/machine.h"
#include "core/text/line_reader.h"
#include "eval/cluster/join_file.h"
#include "eval/storage/digest.h"

namespace sumito {
namespace {

constexpr const char* kOwnServerName = "sumito";

template <typename T, auto Free>
using Owned = std::unique_ptr<T, decltype([](T* object) { Free(object); })>;
using OwnedBio = Owned<BIO, BIO_free>;
using OwnedCertificate = Owned<X509, X509_free>;
using OwnedKey = Owned<EVP_PKEY, EVP_PKEY_free>;

std::string TextOf(const OwnedBio& bio) {
  char* bytes = nullptr;
  const auto size = static_cast<size_t>(BIO_get_mem_data(bio.get(), &bytes));
  return {bytes, size};
}

OwnedBio BioOf(const std::string& text) {
  return OwnedBio(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

absl::StatusOr<TlsIdentity> MakeIdentity() {
  const OwnedKey key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const OwnedCertificate certificate(X509_new());
  X509* x509 = certificate.get();
  X509_set_version(x509, X509_VERSION_3);
  ASN1_INTEGER_set_uint64(X509_get_serialNumber(x509), UniqueNumber() >> 1);
  X509_time_adj_ex(X509_getm_notBefore(x509), /*offset_day=*/-2, 0, nullptr);  // Clocks differ.
  X509_time_adj_ex(X509_getm_notAfter(x509), /*offset_day=*/20 * 365, 0, nullptr);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(x509), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(kOwnServerName), -1, -1, 0);
  X509_set_issuer_name(x509, X509_get_subject_name(x509));
  const std::string names =
      fmt::format("DNS:{},DNS:localhost,IP:127.0.0.1,DNS:{}", kOwnServerName, HostName());
  const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
      X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, names.c_str()));
  const OwnedBio certificate_pem(BIO_new(BIO_s_mem()));
  const OwnedBio key_pem(BIO_new(BIO_s_mem()));
  if (key == nullptr || extension == nullptr || X509_add_ext(x509, extension.get(), -1) != 1 ||
      X509_set_pubkey(x509, key.get()) != 1 || X509_sign(x509, key.get(), EVP_sha256()) == 0 ||
      PEM_write_bio_X509(certificate_pem.get(), x509) != 1 ||
      PEM_write_bio_PrivateKey(key_pem.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) !=
          1) {
    return Failure("OpenSSL could not make a certificate");
  }
  return TlsIdentity{TextOf(certificate_pem), TextOf(key_pem), kOwnServerName};
}

// The first DNS name, with any wildcard filled in, or else the first IP address. Clients check this
// name whatever address they dial, so the owner can come in over loopback.
std::string ServerNameOf(X509* certificate) {
  const Owned<GENERAL_NAMES, GENERAL_NAMES_free> names(static_cast<GENERAL_NAMES*>(
      X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)));
  std::string found(256, '\0');
  found.resize(names != nullptr
                   ? 0
                   : std::max(0, X509_NAME_get_text_by_NID(X509_get_subject_name(certificate),
                                                           NID_commonName, found.data(), 256)));
  std::array<char, INET6_ADDRSTRLEN> address{};
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()) && found.empty(); ++i) {
    int type = 0;
    const auto* value = static_cast<const ASN1_STRING*>(
        GENERAL_NAME_get0_value(sk_GENERAL_NAME_value(names.get(), i), &type));
    if (type != GEN_DNS && type != GEN_IPADD) continue;
    const std::string_view bytes(reinterpret_cast<const char*>(ASN1_STRING_get0_data(value)),
                                 ASN1_STRING_length(value));
    if (type == GEN_DNS) {
      found = bytes;
    } else if (address[0] == '\0' && (bytes.size() == 4 || bytes.size() == 16)) {
      inet_ntop(bytes.size() == 4 ? AF_INET : AF_INET6, bytes.data(), address.data(),
                address.size());
    }
  }
  if (found.empty()) return address.data();
  return found.starts_with('*') ? kOwnServerName + found.substr(1) : found;
}

}  // namespace

absl::StatusOr<TlsIdentity> OwnIdentity(Database& database) {
  TlsIdentity identity = {LoadSetting(database, "certificate"), LoadSetting(database, "key"),
                          kOwnServerName};
  SUMITO_RETURN_IF_ERROR(database.TakeError());
  if (!identity.certificate.empty()) return identity;
  SUMITO_ASSIGN_OR_RETURN(identity, MakeIdentity());
  SUMITO_RETURN_IF_ERROR(database.Write([&] {
    SaveSetting(database, "certificate", identity.certificate);
    SaveSetting(database, "key", identity.key);
    return absl::OkStatus();
  }));
  return identity;
}

absl::StatusOr<TlsIdentity> ReadIdentity(const std::string& certificate_path,
                                         const std::string& key_path) {
  TlsIdentity identity;
  SUMITO_ASSIGN_OR_RETURN(identity.certificate, ReadText(certificate_path, 1 << 20));
  SUMITO_ASSIGN_OR_RETURN(identity.key, ReadText(key_path, 1 << 20));
  const OwnedCertificate certificate(
      PEM_read_bio_X509(BioOf(identity.certificate).get(), nullptr, nullptr, nullptr));
  if (certificate == nullptr)
    return BadInput("{}: this is not a certificate in PEM", certificate_path);
  // The certificate goes into every join file.
  if (identity.certificate.find("PRIVATE KEY") != std::string::npos)
    return BadInput("{}: keep the private key out of the certificate's file", certificate_path);
  const auto no_password = [](char*, int, int, void*) { return 0; };
  const OwnedKey key(
      PEM_read_bio_PrivateKey(BioOf(identity.key).get(), nullptr, no_password, nullptr));
  if (key == nullptr)
    return BadInput("{}: this is not an unencrypted private key in PEM", key_path);
  if (X509_check_private_key(certificate.get(), key.get()) != 1)
    return BadInput("the certificate {} does not match the key {}", certificate_path, key_path);
  if (X509_cmp_current_time(X509_get0_notAfter(certificate.get())) < 0)
    return BadInput("{}: the certificate has expired", certificate_path);
  identity.server_name = ServerNameOf(certificate.get());
  return identity;
}

v1::JoinFile LastEndpoint(Database& database) {
  v1::JoinFile endpoint;
  if (!endpoint.ParseFromString(LoadSetting(database, "endpoint"))) endpoint.Clear();
  return endpoint;
}

absl::Status RememberEndpoint(Database& database, const v1::JoinFile& endpoint) {
  if (LoadSetting(database, "endpoint") == endpoint.SerializeAsString()) return absl::OkStatus();
  return database.Write([&] {
    SaveSetting(database, "endpoint", endpoint.SerializeAsString());
    return absl::OkStatus();
  });
}

absl::StatusOr<v1::JoinFile> EndpointForToken(Database& database, const std::string& address) {
  v1::JoinFile endpoint = LastEndpoint(database);
  if (address.empty() && endpoint.address().empty()) {
    return BadInput(
        "a join file needs the coordinator's address: start `sumito coordinator --listen "
        "HOST:PORT` first, or give --address");
  }
  SUMITO_ASSIGN_OR_RETURN(Address reached,
                          Address::Parse(address.empty() ? endpoint.address() : address));
  if (reached.IsWildcard()) reached.host = HostName();
  endpoint.set_address(reached.ToString());
  if (endpoint.certificate().empty() && !reached.IsLoopback()) {
    SUMITO_ASSIGN_OR_RETURN(const TlsIdentity identity, OwnIdentity(database));
    endpoint.set_certificate(identity.certificate);
    endpoint.set_server_name(identity.server_name);
  }
  return endpoint;
}

}  // namespace sumito
