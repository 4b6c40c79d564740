#include "coordinator/jobs/trees/tree_page.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <span>

#include "eval/storage/packing.h"

namespace sumito {
namespace {

constexpr uint16_t kTreePageVersion = 2;
// A page this full nearly always fits one of the database's.
constexpr size_t kFullTreePageBytes = 7936;

// A page of version 1 has no header, and so a size that is a multiple of eight.
struct TreePageHeader {
  uint16_t version;
  uint16_t nodes;
};

struct Version1Node {
  Bitboard black;
  Bitboard white;
  uint64_t key;
  uint64_t best;
  uint32_t size;
  int16_t score;
  int16_t value;
  uint16_t ply;
  uint16_t wins;
  uint16_t draws;
  uint16_t losses;
  uint8_t seat;
  std::array<uint8_t, 2> ejected;
  bool expanded;
  uint32_t unused;
};
static_assert(sizeof(Version1Node) == 56);

}  // namespace

void TreePageWriter::Add(const TreeNode& node) {
  MoveOnTo(node.key);
  nodes_ += AsBytes(std::span(&node, 1));
}

void TreePageWriter::Add(const PlayedMove& move) {
  MoveOnTo(move.key);
  moves_ += AsBytes(std::span(&move, 1));
}

void TreePageWriter::MoveOnTo(uint64_t key) {
  if (key != last_key_ && nodes_.size() + moves_.size() >= kFullTreePageBytes) Flush();
  last_key_ = key;
}

void TreePageWriter::Flush() {
  if (nodes_.empty() && moves_.empty()) return;
  const TreePageHeader header = {kTreePageVersion,
                                 static_cast<uint16_t>(nodes_.size() / sizeof(TreeNode))};
  take_(last_key_, std::string(AsBytes(std::span(&header, 1))).append(nodes_).append(moves_));
  nodes_.clear();
  moves_.clear();
}

std::optional<TreePageReader> TreePageReader::Of(std::string_view page) {
  TreePageReader reader;
  reader.nodes_ = page;
  reader.is_version1_ = page.size() % sizeof(Version1Node) == 0;
  if (reader.is_version1_) return reader;
  if (page.size() % sizeof(PlayedMove) != sizeof(TreePageHeader)) return std::nullopt;
  const auto header = ValueAt<TreePageHeader>(page, 0);
  page.remove_prefix(sizeof(header));
  if (header.version != kTreePageVersion || header.nodes * sizeof(TreeNode) > page.size())
    return std::nullopt;
  reader.nodes_ = page.substr(0, header.nodes * sizeof(TreeNode));
  reader.moves_ = page.substr(reader.nodes_.size());
  return reader;
}

size_t TreePageReader::node_count() const {
  return nodes_.size() / (is_version1_ ? sizeof(Version1Node) : sizeof(TreeNode));
}

TreeNode TreePageReader::node(size_t i) const {
  if (!is_version1_) return ValueAt<TreeNode>(nodes_, i);
  const auto old = ValueAt<Version1Node>(nodes_, i);
  return {.black = old.black,
          .white = old.white,
          .key = old.key,
          .best = old.best,
          .size = old.size,
          .score = old.score,
          .value = old.value,
          .ply = old.ply,
          .wins = old.wins,
          .draws = old.draws,
          .losses = old.losses,
          .seat = old.seat,
          .ejected = old.ejected,
          .expanded = old.expanded};
}

std::optional<TreeNode> TreePageReader::Find(uint64_t key) const {
  size_t low = 0;
  for (size_t high = node_count(); low < high;) {
    const size_t middle = (low + high) / 2;
    const TreeNode found = node(middle);
    if (found.key == key) return found;
    found.key < key ? low = middle + 1 : high = middle;
  }
  return std::nullopt;
}

PlayedMove TreePageReader::move(size_t i) const { return ValueAt<PlayedMove>(moves_, i); }

}  // namespace sumito
