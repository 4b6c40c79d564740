// Reading a stored opening tree.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "coordinator/jobs/results/results.pb.h"
#include "coordinator/jobs/trees/tree_page.h"
#include "coordinator/store/database.h"
#include "eval/records/records.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// All that a tree holds about one position.
struct TreeEntry {
  std::optional<TreeNode> node;
  std::vector<PlayedMove> played;

  bool exists() const { return node || !played.empty(); }
  // Of the games that reached it.
  PlayedMove Total() const;
};

// A move that has been analysed, or played, or both.
struct TreeMove {
  Move move = kNoMove;
  Position child;
  uint64_t key = 0;  // The child's.
  std::optional<TreeNode> node;
  uint32_t games = 0;  // With this very move.
  PlayedMove played;   // With its twins.
  // An earlier move in the list that leads to the same position, up to symmetry, or kNoMove.
  Move twin_of = kNoMove;

  // For the mover. It must have a node.
  int value() const { return ValueFromChild(node.value_or(TreeNode()).value); }
};

// Use it inside one Database::Read(). It reads a page for each position that it looks at.
class StoredTree {
 public:
  static absl::StatusOr<StoredTree> Open(Database& database, const std::string& name);

  const std::string& name() const { return name_; }
  const Variant& variant() const { return variant_; }
  const Rules& rules() const { return *variant_.rules; }
  // In the orientation that the tree was started from.
  const Position& root() const { return root_; }

  // One position and its moves, best first, in the orientation that the request gave.
  absl::StatusOr<v1::TreePosition> Show(const v1::TreeRequest& request) const;

  TreeEntry Find(const Position& position) const;
  std::optional<TreeNode> FindNode(uint64_t key) const;
  // Best first, and then those that were only played. `entry` is the position's.
  std::vector<TreeMove> MovesOf(const Position& position, const TreeEntry& entry) const;
  // Everything but the principal line.
  v1::TreePosition::Move DescribeMove(const TreeMove& move) const;
  // Everything but the principal line and the moves.
  v1::TreePosition Describe(const Position& position, const TreeEntry& entry) const;

  // Whether its pages are from before nodes had proofs and parents.
  bool has_version1_pages() const { return has_version1_pages_; }
  // In order of key.
  void ForEachNode(absl::FunctionRef<void(const TreeNode&)> visit) const;
  // The best move of every position whose children have all been analysed.
  v1::MoveBook ToMoveBook() const;

 private:
  using Line = google::protobuf::RepeatedPtrField<std::string>;

  StoredTree(Database& database, std::string name, uint64_t job, const Variant& variant,
             const Position& root)
      : database_(database), name_(std::move(name)), job_(job), variant_(variant), root_(root) {}

  // One that cannot be read is reported as damage.
  TreePageReader Read(std::string_view page) const;
  void AddPrincipalLine(Position position, TreeNode node, Line& line) const;
  // Who searched the leaf that the node's value comes from.
  const std::string& AnalystOf(TreeNode node) const;
  // For the mover, if it holds at the position's clock.
  Proof ProofOf(const Position& position, const TreeNode& node) const;

  Database& database_;
  std::string name_;
  uint64_t job_;
  Variant variant_;
  Position root_;
  std::vector<std::string> analysts_;
  bool has_version1_pages_ = false;
};

v1::TreePosition::Played DescribePlayed(const PlayedMove& played);

}  // namespace sumito
