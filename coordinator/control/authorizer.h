// Who may do what.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "core/process/mutex.h"
#include "core/status/status.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

enum class Access : uint8_t {
  kRead,      // Viewers and submitters.
  kSubmit,    // Submitters.
  kWork,      // Workers.
  kDownload,  // Workers and submitters.
  kOwn,       // The owner alone, who may also do all the rest.
};

// Thread-safe. It holds only the hashes of tokens.
class Authorizer {
 public:
  Authorizer(const std::string& owner_token, const std::string& local_worker_token);

  // By hash.
  void SetTokens(std::map<std::string, v1::Token> tokens);

  // `authorization` is the header's value. The owner's token has no name, nor has that of local
  // workers.
  absl::StatusOr<v1::Token> Check(std::string_view authorization, Access access) const;

 private:
  const std::string owner_hash_;
  const std::string local_worker_hash_;
  mutable Mutex mutex_;
  std::map<std::string, v1::Token> tokens_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace sumito
