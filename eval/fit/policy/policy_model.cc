#include "eval/fit/policy/policy_model.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/games/game_types.h"
#include "eval/models/policy_shape.h"

namespace sumito {
namespace {

// A move with a smaller chance than this teaches too little to be worth the time.
constexpr float kLeastError = 0.002F;
// Raising all cells of a kind, and lowering the biases to match, changes no move's score. So the
// cells would drift out of a byte's range, if their sum were not drawn to 0 this much.
constexpr float kCentring = 3e-5F;

int8_t ToPolicyByte(float logit) {
  return static_cast<int8_t>(std::lround(std::clamp(logit * kPolicyUnit, -127.0F, 127.0F)));
}

}  // namespace

template <typename G>
void PolicyModel::ListCandidates(const Rules& rules, const Choice& choice,
                                 std::vector<Candidate>& list) {
  Position position;
  position.pieces = {choice.own, choice.other};
  position.blocked = choice.blocked;
  const typename G::Node node = G::Root(position);
  const View view = G::Look(node);
  const MoveList moves = rules.LegalMoves(position);
  list.resize(moves.size());
  for (size_t i = 0; i < list.size(); ++i) {
    list[i].changed = node.own ^ G::Play(node, moves[i]).other;
    list[i].bias = PolicyBiasOf<G>(view, moves[i]);
  }
}

PolicyModel::PolicyModel(const Rules& rules)
    : rules_(rules),
      windows_(PatternLayout::WindowsOf(rules)),
      parts_(rules.grid().hexagonal() ? PatternLayout(rules.grid(), {})
                                      : PatternLayout::PartsOf(rules)),
      entries_(windows_.entries() + parts_.entries()),
      biases_(kPolicyBiases) {
  WithGame(rules, [&]<typename G>(std::type_identity<G>) {
    if constexpr (CanHavePolicy<G>) list_ = &ListCandidates<G>;
  });
  for (const auto& groups : {windows_.groups(), parts_.groups()}) {
    for (const PatternLayout::Group& group : groups) {
      cells_.emplace_back().fill(kCells);
      std::ranges::copy(group.cells, cells_.back().begin());
    }
  }
}

// Exporting takes under as much again.
uint64_t PolicyModel::Memory(const Rules& rules) {
  return 2 * sizeof(Entry) * PatternLayout::WindowsOf(rules).entries();
}

void PolicyModel::Import(std::string_view policy) {
  const auto* byte = policy.begin();
  const auto next = [&] { return static_cast<float>(static_cast<int8_t>(*byte++)) / kPolicyUnit; };
  for (Entry& entry : std::span(entries_).first(windows_.entries()))
    std::generate_n(entry.values.begin(), kPolicyCells, next);
  std::ranges::fill(std::span(entries_).subspan(windows_.entries()), Entry());
  for (Bias& bias : biases_) bias.value = next();
}

void PolicyModel::AddPartsTo(const PatternLayout::Group& window, std::vector<float>& logits) const {
  for (const PatternLayout::Group& part : parts_.groups()) {
    if (!part.IsInside(window)) continue;
    const auto holders = static_cast<float>(windows_.CountHolders(part));
    for (uint32_t number = 0; number < window.size; ++number) {
      const Entry& inner =
          entries_[windows_.entries() + part.offset +
                   NumberOfPattern(part.cells, ViewOfPattern(window.cells, number))];
      for (size_t i = 0; i < part.cells.size(); ++i) {
        const auto place = std::ranges::find(window.cells, part.cells[i]) - window.cells.begin();
        logits[(window.offset + number) * kPolicyCells + place] += inner.values[i] / holders;
      }
    }
  }
}

std::string PolicyModel::Export() const {
  std::vector<float> logits;
  logits.reserve(windows_.entries() * kPolicyCells + kPolicyBiases);
  for (const Entry& entry : std::span(entries_).first(windows_.entries()))
    logits.insert(logits.end(), entry.values.begin(), entry.values.begin() + kPolicyCells);
  for (const PatternLayout::Group& window : windows_.groups()) {
    if (window.first_of_table) AddPartsTo(window, logits);
  }
  for (const Bias& bias : biases_) logits.push_back(bias.value);
  std::string policy(logits.size(), '\0');
  std::ranges::transform(logits, policy.begin(), ToPolicyByte);
  return policy;
}

bool PolicyModel::Consider(const Choice& choice) {
  const View& view = view_ = PolicyView({choice.own, choice.other, choice.blocked});
  const size_t windows = windows_.groups().size();
  windows_.Find(view, found_.data());
  for (size_t i = 0; i < windows; ++i) __builtin_prefetch(&entries_[found_[i]]);
  parts_.Find(view, &found_[windows]);
  for (size_t i = windows; i < cells_.size(); ++i) found_[i] += windows_.entries();
  list_(rules_, choice, candidates_);
  played_ =
      std::ranges::find(candidates_, choice.changed, &Candidate::changed) - candidates_.begin();
  if (played_ == candidates_.size()) return false;

  values_ = {};
  for (size_t i = 0; i < cells_.size(); ++i) {
    const Entry& entry = entries_[found_[i]];
    const auto add = [&](size_t place) { values_[cells_[i][place]] += entry.values[place]; };
    Unroll<4>(add);
    for (size_t place = 4; cells_[i][place] != kCells; ++place) add(place);
  }
  float top = std::numeric_limits<float>::lowest();
  for (Candidate& candidate : candidates_) {
    candidate.odds = biases_[candidate.bias].value;
    for (const int cell : Cells(candidate.changed)) candidate.odds += values_[cell];
    top = std::max(top, candidate.odds);
  }
  for (Candidate& candidate : candidates_)
    candidate.odds = candidate.odds > top - 10 ? std::exp(candidate.odds - top) : 0;
  return true;
}

bool PolicyModel::IsRight() const {
  return &*std::ranges::max_element(candidates_, {}, &Candidate::odds) == &candidates_[played_];
}

void PolicyModel::Learn(float rate) {
  float total = 0;
  for (const Candidate& candidate : candidates_) total += candidate.odds;
  std::array<float, kCells + 1> errors{};
  const Bitboard empty = rules_.grid().cells() & ~(view_.own | view_.other);
  for (const Bitboard alike : {view_.own, view_.other, empty}) {
    float sum = 0;
    for (const int cell : Cells(alike)) sum += values_[cell];
    for (const int cell : Cells(alike)) errors[cell] = kCentring * sum;
  }
  for (const Candidate& candidate : candidates_) {
    const float error =
        candidate.odds / total - (&candidate == &candidates_[played_] ? 1.0F : 0.0F);
    if (std::abs(error) < kLeastError) continue;
    Bias& bias = biases_[candidate.bias];
    bias.squares += error * error;
    bias.value -= rate * error / std::sqrt(bias.squares);
    for (const int cell : Cells(candidate.changed)) errors[cell] += error;
  }
  for (size_t i = 0; i < cells_.size(); ++i) {
    const auto four = [&](size_t first) {
      const uint8_t* cells = &cells_[i][first];
      return Eigen::Array4f(errors[cells[0]], errors[cells[1]], errors[cells[2]], errors[cells[3]]);
    };
    const std::array<Eigen::Array4f, 3> slopes = {
        four(0), four(4), {errors[cells_[i][8]], 0, 0, 0}};
    Entry& entry = entries_[found_[i]];
    entry.squares += (slopes[0].square() + slopes[1].square() + slopes[2].square()).sum();
    const float step = rate / std::sqrt(entry.squares);
    for (size_t k = 0; k < slopes.size(); ++k)
      Eigen::Map<Eigen::Array4f, Eigen::Aligned16>(&entry.values[4 * k]) -= step * slopes[k];
  }
}

}  // namespace sumito
