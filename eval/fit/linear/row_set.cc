#include "eval/fit/linear/row_set.h"

#include <algorithm>

namespace sumito {
namespace {

struct BlockHeader {
  uint32_t count;
  uint32_t terms;
  uint32_t sparse;
};

template <typename T>
std::span<const T> TakeArray(const std::byte*& at, size_t count) {
  return {reinterpret_cast<const T*>(std::exchange(at, at + count * sizeof(T))), count};
}

}  // namespace

absl::Status RowSet::Add(float target, uint32_t game, std::span<const TermValue> values) {
  // Which values are zero cannot be predicted, so they are dropped without a branch.
  const size_t first = values_.size();
  size_t end = first;
  values_.resize(first + values.size());
  for (const TermValue& entry : values) {
    values_[end] = entry;
    end += entry.value != 0 ? 1 : 0;
  }
  values_.resize(end);
  for (const TermValue& entry : std::span(values_).subspan(first)) {
    if (entry.term >= squares_.size()) squares_.resize(entry.term + 1);
    squares_[entry.term] += static_cast<double>(entry.value) * entry.value;
  }
  targets_.push_back(target);
  row_games_.push_back(game);
  ends_.push_back(static_cast<uint32_t>(values_.size()));
  games_ = std::max(games_, game);
  ++size_;
  return targets_.size() == 1024 ? Flush() : absl::OkStatus();
}

absl::Status RowSet::Flush() {
  if (targets_.empty()) return absl::OkStatus();
  const size_t terms = squares_.size();
  const bool sparse = values_.size() * 6 <= targets_.size() * terms;
  const BlockHeader header = {static_cast<uint32_t>(targets_.size()), static_cast<uint32_t>(terms),
                              sparse ? 1U : 0U};
  std::string bytes(AsBytes(std::span(&header, 1)));
  bytes.append(AsBytes<float>(targets_)).append(AsBytes<uint32_t>(row_games_));
  if (sparse) {
    bytes.append(AsBytes<uint32_t>(ends_)).append(AsBytes<TermValue>(values_));
  } else {
    std::vector<float> dense(targets_.size() * terms);
    for (size_t row = 0, i = 0; row < ends_.size(); ++row) {
      for (; i < ends_[row]; ++i) dense[row * terms + values_[i].term] = values_[i].value;
    }
    bytes.append(AsBytes<float>(dense));
  }
  targets_.clear();
  row_games_.clear();
  ends_.clear();
  values_.clear();
  return spool_.Append(bytes);
}

RowBlock RowSet::Read(size_t block, std::vector<std::byte>& buffer) const {
  buffer.resize(std::max(buffer.size(), spool_.SizeOf(block)));
  spool_.Read(block, buffer.data());
  const std::byte* at = buffer.data();
  const BlockHeader header = TakeArray<BlockHeader>(at, 1).front();
  RowBlock rows;
  rows.count = header.count;
  rows.terms = header.terms;
  rows.targets = TakeArray<float>(at, rows.count);
  rows.games = TakeArray<uint32_t>(at, rows.count);
  if (header.sparse != 0) {
    rows.ends = TakeArray<uint32_t>(at, rows.count);
    rows.sparse = TakeArray<TermValue>(at, rows.ends.back());
  } else {
    rows.dense = TakeArray<float>(at, rows.count * rows.terms);
  }
  return rows;
}

}  // namespace sumito
