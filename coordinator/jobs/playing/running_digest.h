// A SHA-256 whose state can go into a checkpoint.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace sumito {

class RunningDigest {
 public:
  RunningDigest();

  void Add(uint64_t fingerprint);
  // Of what has been added so far.
  std::string Hex() const;

  void Transfer(auto& archive) { archive(state_); }

 private:
  std::array<uint32_t, 28> state_{};
};

}  // namespace sumito
