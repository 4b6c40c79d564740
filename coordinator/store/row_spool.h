// The rows of a checkpoint and a tree, waiting to be written.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/files/scratch.h"

namespace sumito {

// The rows are in slices of about a megabyte. All but the first few wait in the scratch space, if
// there is room there.
class RowSpool {
 public:
  struct Row {
    bool is_tree_page = false;
    uint64_t key = 0;  // A page's last key, or a part's number.
    std::string_view bytes;
  };

  explicit RowSpool(std::unique_ptr<Scratch> scratch) : scratch_(std::move(scratch)) {}

  // Cuts what `save` writes into parts.
  void AddCheckpoint(absl::FunctionRef<void(std::ostream&)> save);
  void AddTreePage(uint64_t last_key, std::string_view page);
  // A tree may have no pages.
  void set_has_tree(bool has) { has_tree_ = has; }

  bool has_tree() const { return has_tree_; }
  uint64_t parts() const { return parts_; }
  uint64_t bytes() const { return bytes_; }
  // At least 1.
  size_t slices() const { return slices_.size(); }
  void ForEachRow(size_t slice, absl::FunctionRef<void(const Row&)> visit) const;

 private:
  struct Slice {
    std::string bytes;  // Empty if it is in the scratch space.
    uint64_t offset = 0;
    size_t spilled = 0;
  };

  void Add(const Row& row);

  std::unique_ptr<Scratch> scratch_;
  std::vector<Slice> slices_ = {{}};
  uint64_t spilled_ = 0;
  uint64_t parts_ = 0;
  uint64_t bytes_ = 0;
  bool has_tree_ = false;
};

}  // namespace sumito
