// A policy in floats, as it is fitted.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "eval/models/pattern_layout.h"

namespace sumito {

// A position, and the cells that the mover gained or gave up by the move that was played.
struct Choice {
  Bitboard own;
  Bitboard other;
  Bitboard blocked;
  Bitboard changed;
};

// A softmax over the legal moves. As in PatternModel, the parts inside the windows have weights of
// their own, from which a rare pattern learns, and Export() adds them into the windows'. The
// hexagon's windows have few enough patterns to do without.
class PolicyModel {
 public:
  // The game can have a policy.
  explicit PolicyModel(const Rules& rules);

  // A policy that has loaded.
  void Import(std::string_view policy);
  std::string Export() const;

  // Returns false if no legal move makes that change. Otherwise the next two are about this choice.
  bool Consider(const Choice& choice);
  bool IsRight() const;
  // One step of AdaGrad on the cross-entropy.
  void Learn(float rate);

  static uint64_t Memory(const Rules& rules);

 private:
  static constexpr size_t kWidth = 12;
  // Damps the first steps of a rare pattern.
  static constexpr float kPrior = 1;

  struct alignas(64) Entry {
    std::array<float, kWidth> values{};
    float squares = kPrior;  // Of its gradients so far.
  };

  struct Bias {
    float value = 0;
    float squares = kPrior;
  };

  struct Candidate {
    Bitboard changed;
    size_t bias;
    float odds;
  };

  template <typename G>
  static void ListCandidates(const Rules& rules, const Choice& choice,
                             std::vector<Candidate>& list);
  void AddPartsTo(const PatternLayout::Group& window, std::vector<float>& logits) const;

  const Rules& rules_;
  const PatternLayout& windows_;
  PatternLayout parts_;
  void (*list_)(const Rules&, const Choice&, std::vector<Candidate>&) = nullptr;
  // Of each window and then each part. Places past its last cell name one past the board.
  std::vector<std::array<uint8_t, kWidth>> cells_;
  std::vector<Entry> entries_;  // The windows', then the parts'.
  std::vector<Bias> biases_;

  // Of the choice being considered.
  std::array<uint32_t, size_t{2} * PatternLayout::kMaxGroups> found_{};
  View view_;
  std::array<float, kCells + 1> values_{};
  std::vector<Candidate> candidates_;
  size_t played_ = 0;
};

}  // namespace sumito
