// Where a coordinator listens, and how it proves who it is.
#pragma once

#include <string>

#include "coordinator/store/database.h"
#include "sumito/v1/worker.pb.h"

namespace sumito {

// In PEM. An empty certificate means no TLS.
struct TlsIdentity {
  std::string certificate;
  std::string key;
  std::string server_name;  // A name that the certificate carries.
};

// The data directory's own self-signed identity, made on first use and kept in the store. Join
// files pin it, so it needs no authority and no real host name.
absl::StatusOr<TlsIdentity> OwnIdentity(Database& database);

// Checks that the two belong together.
absl::StatusOr<TlsIdentity> ReadIdentity(const std::string& certificate_path,
                                         const std::string& key_path);

// The store remembers how the last standing coordinator was reached, as a join file with no token.
v1::JoinFile LastEndpoint(Database& database);
absl::Status RememberEndpoint(Database& database, const v1::JoinFile& endpoint);

// The endpoint for a new join file: the last one, at `address` if that is not empty.
absl::StatusOr<v1::JoinFile> EndpointForToken(Database& database, const std::string& address);

}  // namespace sumito
