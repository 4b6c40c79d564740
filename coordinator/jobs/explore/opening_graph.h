// An opening tree in memory. Transpositions make it a graph, which may have cycles.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "coordinator/jobs/tree_node.h"
#include "core/rules/rules.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

class Checkpoint;

// Nodes are numbered as they are added, and analysed in that order.
class OpeningGraph {
 public:
  OpeningGraph(const Rules& rules, const Position& root);

  size_t size() const { return nodes_.size(); }
  size_t analysed() const { return analysed_; }
  const TreeNode& node(size_t index) const { return nodes_[index]; }
  Position PositionOf(size_t index) const { return nodes_[index].ToPosition(root_); }

  // Links the node to all its children, adding those that are new.
  void Expand(uint32_t index);
  // Takes the result for node analysed().
  void Analyse(const v1::Analysis& analysis);

  // Recomputes every value by minimax. A node counts as a leaf until all its children are analysed,
  // and play that never reaches a leaf is worth a draw.
  void BackUp();

  // The leaves that could be expanded, the most urgent first, at most `count` of them. A line
  // costs `ply_cost` for each ply, plus the value that each side gives away along it (drop-out
  // expansion; Lincke, 2000). Nodes at `max_ply` are left alone, unless that is 0.
  std::vector<uint32_t> UrgentLeaves(int ply_cost, uint32_t max_ply, size_t count) const;

  // The analysed nodes, backed up and in order of key.
  std::vector<TreeNode> Snapshot();

  void Transfer(Checkpoint& checkpoint);

 private:
  struct Links {
    uint32_t first = 0;
    uint32_t count = 0;
    uint32_t newest = 0;  // The highest child.
  };

  uint32_t Add(const Position& position, uint16_t ply);
  std::span<const uint32_t> ChildrenOf(size_t index) const {
    return std::span(edges_).subspan(links_[index].first, links_[index].count);
  }
  bool IsInterior(size_t index) const {
    return links_[index].count > 0 && links_[index].newest < analysed_;
  }
  // Sets each node's ply and size.
  void Measure();

  const Rules& rules_;
  Position root_;
  std::vector<TreeNode> nodes_;
  std::vector<Links> links_;
  std::vector<bool> finished_;
  std::vector<uint32_t> edges_;
  absl::flat_hash_map<uint64_t, uint32_t> index_of_;
  size_t analysed_ = 0;
};

}  // namespace sumito
