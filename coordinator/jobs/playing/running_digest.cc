#include "coordinator/jobs/playing/running_digest.h"
#include <fmt/ranges.h>

#include <fmt/format.h>
#include <openssl/sha.h>

#include <bit>

// OpenSSL's newer interface has no way to save a hash that is under way.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace sumito {

RunningDigest::RunningDigest() {
  SHA256_CTX context{};
  SHA256_Init(&context);
  state_ = std::bit_cast<decltype(state_)>(context);
}

void RunningDigest::Add(uint64_t fingerprint) {
  auto context = std::bit_cast<SHA256_CTX>(state_);
  SHA256_Update(&context, &fingerprint, sizeof(fingerprint));
  state_ = std::bit_cast<decltype(state_)>(context);
}

std::string RunningDigest::Hex() const {
  auto context = std::bit_cast<SHA256_CTX>(state_);
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256_Final(digest.data(), &context);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace sumito

#pragma GCC diagnostic pop
