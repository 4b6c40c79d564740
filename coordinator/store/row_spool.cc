#include "coordinator/store/row_spool.h"

#include <functional>
#include <ostream>
#include <span>
#include <streambuf>
#include <utility>

#include "eval/storage/packing.h"

namespace sumito {
namespace {

constexpr size_t kSpooledPartBytes = 256 << 10;
constexpr size_t kSpooledSliceBytes = 1 << 20;
constexpr size_t kSlicesInMemory = 8;

struct SpooledRowHeader {
  uint64_t key;
  uint32_t size;
  uint32_t is_tree_page;
};

class PartCutter final : public std::streambuf {
 public:
  explicit PartCutter(std::function<void(std::string_view)> take) : take_(std::move(take)) {
    setp(part_.data(), part_.data() + part_.size());
  }

 private:
  int sync() override {
    if (pptr() > pbase()) take_({pbase(), pptr()});
    setp(pbase(), epptr());
    return 0;
  }

  int_type overflow(int_type byte) override {
    sync();
    return byte == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(byte));
  }

  std::function<void(std::string_view)> take_;
  std::string part_ = std::string(kSpooledPartBytes, '\0');
};

}  // namespace

void RowSpool::AddCheckpoint(absl::FunctionRef<void(std::ostream&)> save) {
  PartCutter parts([this](std::string_view part) { Add({false, parts_++, MakeChunk(part)}); });
  std::ostream stream(&parts);
  save(stream);
  stream.flush();
}

void RowSpool::AddTreePage(uint64_t last_key, std::string_view page) {
  Add({true, last_key, page});
}

void RowSpool::Add(const Row& row) {
  if (Slice& last = slices_.back(); last.bytes.size() >= kSpooledSliceBytes) {
    if (slices() > kSlicesInMemory && scratch_ != nullptr &&
        scratch_->Write(spilled_, last.bytes)) {
      last.spilled = std::exchange(last.bytes, {}).size();
      last.offset = std::exchange(spilled_, spilled_ + last.spilled);
    }
    slices_.emplace_back();
  }
  const SpooledRowHeader header = {row.key, static_cast<uint32_t>(row.bytes.size()),
                                   row.is_tree_page ? 1U : 0U};
  slices_.back().bytes.append(AsBytes(std::span(&header, 1))).append(row.bytes);
  bytes_ += row.bytes.size();
}

void RowSpool::ForEachRow(size_t slice, absl::FunctionRef<void(const Row&)> visit) const {
  std::string read(slices_[slice].spilled, '\0');
  if (!read.empty()) scratch_->Read(slices_[slice].offset, read);
  for (std::string_view rest = read.empty() ? slices_[slice].bytes : read; !rest.empty();) {
    const auto header = ValueAt<SpooledRowHeader>(rest, 0);
    visit({header.is_tree_page != 0, header.key, rest.substr(sizeof(header), header.size)});
    rest.remove_prefix(sizeof(header) + header.size);
  }
}

}  // namespace sumito
