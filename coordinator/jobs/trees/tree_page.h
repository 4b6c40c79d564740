// The pages that a tree is stored in. Each has the nodes and the played moves of a range of keys.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "coordinator/jobs/trees/tree_node.h"

namespace sumito {

// Takes nodes and moves in order of key, and calls `take` with each page and its last key.
class TreePageWriter {
 public:
  explicit TreePageWriter(absl::FunctionRef<void(uint64_t, std::string_view)> take) : take_(take) {}

  void Add(const TreeNode& node);
  void Add(const PlayedMove& move);
  // Call at the end.
  void Flush();

 private:
  void MoveOnTo(uint64_t key);

  absl::FunctionRef<void(uint64_t, std::string_view)> take_;
  uint64_t last_key_ = 0;
  std::string nodes_;
  std::string moves_;
};

// It refers to the page's bytes.
class TreePageReader {
 public:
  // Nothing if the page is of a later version, or makes no sense.
  static std::optional<TreePageReader> Of(std::string_view page);

  // Version 1 has no proofs, parents or played moves.
  bool is_version1() const { return is_version1_; }
  size_t node_count() const;
  TreeNode node(size_t i) const;
  std::optional<TreeNode> Find(uint64_t key) const;
  size_t move_count() const { return moves_.size() / sizeof(PlayedMove); }
  PlayedMove move(size_t i) const;

 private:
  bool is_version1_ = false;
  std::string_view nodes_;
  std::string_view moves_;
};

}  // namespace sumito
