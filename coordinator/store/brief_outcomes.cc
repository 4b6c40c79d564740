#include "coordinator/store/brief_outcomes.h"

#include "eval/storage/packing.h"
#include "sumito/v1/store.pb.h"

namespace sumito {
namespace {

// Walks a message's fields in protobuf's wire format. The library's CodedInputStream does the
// same, but through calls into the shared library that take most of a scan's time.
class WireFields {
 public:
  explicit WireFields(std::string_view message) : rest_(message) {}

  // Returns false at the end, or at damage.
  bool Next() {
    if (rest_.empty()) return false;
    const uint64_t tag = Varint();
    field_ = tag >> 3;
    bytes_ = {};
    switch (tag & 7) {
      case 0:
        number_ = Varint();
        break;
      case 1:
        if (Take(8)) number_ = ValueAt<uint64_t>(bytes_, 0);
        break;
      case 2:
        Take(Varint());
        break;
      case 5:
        Take(4);
        break;
      default:
        damaged_ = true;
    }
    return !damaged_;
  }

  // Reads this field's packed numbers into `values`, and returns how many there were.
  int Unpack(std::array<uint32_t, kMaxSeats>& values) {
    WireFields packed(bytes_);
    int count = 0;
    while (!packed.rest_.empty() && count < kMaxSeats)
      values[count++] = static_cast<uint32_t>(packed.Varint());
    damaged_ = damaged_ || packed.damaged_ || !packed.rest_.empty();
    return count;
  }

  uint64_t field() const { return field_; }
  uint64_t number() const { return number_; }
  std::string_view bytes() const { return bytes_; }
  bool damaged() const { return damaged_; }

 private:
  uint64_t Varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    damaged_ = true;
    return 0;
  }

  bool Take(uint64_t size) {
    damaged_ = damaged_ || size > rest_.size();
    if (damaged_) return false;
    bytes_ = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return true;
  }

  std::string_view rest_;
  uint64_t field_ = 0;
  uint64_t number_ = 0;
  std::string_view bytes_;
  bool damaged_ = false;
};

bool ReadBriefOutcome(std::string_view bytes, BriefOutcome& game) {
  game = {.serialized = bytes};
  WireFields fields(bytes);
  while (fields.Next()) {
    if (fields.field() == v1::Outcome::kEnginesFieldNumber) {
      game.sides = fields.Unpack(game.engines);
    } else if (fields.field() == v1::Outcome::kPointsFieldNumber) {
      fields.Unpack(game.points);
    } else if (fields.field() == v1::Outcome::kTerminationFieldNumber) {
      game.termination = static_cast<v1::Termination>(fields.number());
    } else if (fields.field() == v1::Outcome::kFingerprintFieldNumber) {
      game.fingerprint = fields.number();
    }
  }
  return !fields.damaged();
}

}  // namespace

[[gnu::flatten]] bool ReadBriefOutcomes(
    std::string_view summaries, absl::FunctionRef<bool(std::span<const BriefOutcome>)> visit) {
  std::array<BriefOutcome, kMaxSeats> games;
  WireFields units(summaries);
  while (units.Next()) {
    if (units.field() != v1::UnitSummaries::kUnitsFieldNumber) continue;
    WireFields unit(units.bytes());
    size_t count = 0;
    while (unit.Next()) {
      if (unit.field() != v1::UnitSummary::kGamesFieldNumber) continue;
      if (count == games.size() || !ReadBriefOutcome(unit.bytes(), games[count])) return false;
      ++count;
    }
    if (unit.damaged()) return false;
    if (!visit(std::span(games).first(count))) break;
  }
  return !units.damaged();
}

}  // namespace sumito
