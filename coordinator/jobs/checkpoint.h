// A job's state on its way to or from bytes. One function lists the fields for both directions.
#pragma once

// A type that a job holds lists its own fields in `void Transfer(auto& archive)`.
#define CEREAL_SERIALIZE_FUNCTION_NAME Transfer

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/deque.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <span>

namespace sumito {

// A checkpoint of another version is not used, and the job is folded again from its log. So this
// rises whenever any job transfers other fields.
inline constexpr uint32_t kCheckpointVersion = 2;

class Checkpoint {
 public:
  explicit Checkpoint(cereal::BinaryOutputArchive& out) : out_(&out) {}
  explicit Checkpoint(cereal::BinaryInputArchive& in) : in_(&in) {}

  bool is_restoring() const { return in_ != nullptr; }

  template <typename... Fields>
  void operator()(Fields&&... fields) {
    is_restoring() ? void((*in_)(fields...)) : void((*out_)(fields...));
  }

  // As many as there are, with no count.
  void Bytes(std::span<char> bytes) { (*this)(cereal::binary_data(bytes.data(), bytes.size())); }

 private:
  cereal::BinaryOutputArchive* out_ = nullptr;
  cereal::BinaryInputArchive* in_ = nullptr;
};

}  // namespace sumito
