// The scores of recent positions. Each depth of a search, and each move of a game, meets many of
// the last one's positions again.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/rules/position.h"

namespace sumito {

// An entry holds its whole position, so the cache never changes a result, and lasts from game to
// game.
class ScoreCache {
 public:
  // `evaluate` gives the score of `view`, and is called unless that is here.
  template <typename Evaluate>
  [[gnu::always_inline]] int Get(const View& view, Evaluate evaluate) {
    const Key key = {view.own | view.blocked, view.other | view.blocked};
    const uint64_t hash = key.own * 0x9e3779b97f4a7c15 + key.other * 0xd1342543de82ef95;
    const size_t index = hash >> (64 - kIndexBits);
    const auto tag = static_cast<uint16_t>((hash >> 36 & 0xff80) |
                                           (1 + 8 * view.own_ejected + view.other_ejected));
    Note& note = notes_[index];
    if (note.tag == tag && keys_[index] == key) return note.score;
    const int score = evaluate();
    note = {std::in_range<int16_t>(score) ? tag : uint16_t{0}, static_cast<int16_t>(score)};
    keys_[index] = key;
    return score;
  }

 private:
  static constexpr int kIndexBits = 13;

  struct Key {
    Bitboard own;
    Bitboard other;

    bool operator==(const Key&) const = default;
  };

  // These are small enough to stay near the processor, which can then go on while a key is on its
  // way.
  struct Note {
    uint16_t tag;  // Some of the hash, and the ejection counts. 0 if the entry is unused.
    int16_t score;
  };

  std::array<Note, size_t{1} << kIndexBits> notes_{};
  std::array<Key, size_t{1} << kIndexBits> keys_{};
};

}  // namespace sumito
