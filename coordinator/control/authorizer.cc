#include "coordinator/control/authorizer.h"

#include "core/text/strings.h"
#include "eval/storage/digest.h"

namespace sumito {
namespace {

bool Allows(v1::Role role, Access access) {
  switch (role) {
    case v1::VIEWER:
      return access == Access::kRead;
    case v1::WORKER:
      return access == Access::kWork || access == Access::kDownload;
    case v1::SUBMITTER:
      return access == Access::kRead || access == Access::kSubmit || access == Access::kDownload;
    default:
      return false;
  }
}

}  // namespace

Authorizer::Authorizer(const std::string& owner_token, const std::string& local_worker_token)
    : owner_hash_(Sha256Hex(owner_token)), local_worker_hash_(Sha256Hex(local_worker_token)) {}

void Authorizer::SetTokens(std::map<std::string, v1::Token> tokens) {
  const MutexLock lock(mutex_);
  tokens_ = std::move(tokens);
}

// Hashes are compared, not secrets, so the time that this takes gives nothing away.
absl::StatusOr<v1::Token> Authorizer::Check(std::string_view authorization, Access access) const {
  if (!authorization.starts_with("Bearer "))
    return absl::UnauthenticatedError("this call needs a token; `sumito token create` makes one");
  const std::string hash = Sha256Hex(authorization.substr(7));
  if (hash == owner_hash_) {
    v1::Token owner;
    owner.set_role(v1::OWNER);
    return owner;
  }
  if (hash == local_worker_hash_) {
    v1::Token worker;
    worker.set_role(v1::WORKER);
    if (Allows(worker.role(), access)) return worker;
    return absl::PermissionDeniedError("a local worker's token may not do this");
  }
  const MutexLock lock(mutex_);
  const auto found = tokens_.find(hash);
  if (found == tokens_.end())
    return absl::UnauthenticatedError("the token is not one of this coordinator's");
  const v1::Token& token = found->second;
  if (token.revoked())
    return Error(absl::StatusCode::kUnauthenticated, "the token {} has been revoked",
                 Quote(token.name()));
  if (!Allows(token.role(), access)) {
    return Error(absl::StatusCode::kPermissionDenied,
                 "the token {} has the role {}, which may not do this", Quote(token.name()),
                 Lower(v1::Role_Name(token.role())));
  }
  return token;
}

}  // namespace sumito
