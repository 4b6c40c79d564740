// Reading a stored opening tree.
#pragma once

#include <optional>
#include <string>

#include "coordinator/jobs/results/results.pb.h"
#include "coordinator/jobs/tree_node.h"
#include "coordinator/store/database.h"
#include "eval/records/records.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// Use it inside one Database::Read().
class StoredTree {
 public:
  static absl::StatusOr<StoredTree> Open(Database& database, const std::string& name);

  const std::string& name() const { return name_; }
  const Variant& variant() const { return variant_; }
  // In the orientation that the tree was started from.
  const Position& root() const { return root_; }

  // One position and its moves, best first, in the orientation that the request gave.
  absl::StatusOr<v1::TreePosition> Show(const v1::TreeRequest& request) const;

  // In order of key.
  std::vector<TreeNode> Nodes() const;
  // The best move of every position whose children have all been analysed.
  v1::MoveBook ToMoveBook() const;

 private:
  StoredTree(Database& database, std::string name, uint64_t job, const Variant& variant,
             const Position& root)
      : database_(database), name_(std::move(name)), job_(job), variant_(variant), root_(root) {}

  std::optional<TreeNode> Find(const Position& position) const;
  using Line = google::protobuf::RepeatedPtrField<std::string>;

  void AddPrincipalLine(Position position, TreeNode node, Line& line) const;
  std::optional<v1::TreePosition::Move> DescribeMove(const Position& position, Move move) const;

  Database& database_;
  std::string name_;
  uint64_t job_;
  Variant variant_;
  Position root_;
};

}  // namespace sumito
