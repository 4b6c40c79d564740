#include "eval/data/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <numeric>

namespace sumito {

absl::StatusOr<Spool> Spool::Create(const std::string& directory) {
  std::string path = directory + "/spool-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0)
    return Failure("cannot make a scratch file in {}: {}", directory, std::strerror(errno));
  unlink(path.c_str());
  return Spool(FileHandle(fdopen(descriptor, "wb")));
}

absl::Status Spool::Append(std::string_view block) {
  if (std::fwrite(block.data(), 1, block.size(), file_.get()) != block.size() ||
      std::fflush(file_.get()) != 0) {
    return Failure("cannot write the fit's scratch file: {}", std::strerror(errno));
  }
  ends_.push_back((ends_.empty() ? 0 : ends_.back()) + block.size());
  return absl::OkStatus();
}

void Spool::Read(size_t block, void* out) const {
  const size_t size = SizeOf(block);
  if (std::cmp_not_equal(
          pread(fileno(file_.get()), out, size, static_cast<off_t>(ends_[block] - size)), size)) {
    // Only a failing disk does this, and a fit has a process of its own.
    std::perror("cannot read the fit's scratch file");
    std::abort();
  }
}

absl::Status SampleSet::Add(std::span<const Sample> samples) {
  pending_.insert(pending_.end(), samples.begin(), samples.end());
  size_ += samples.size();
  return pending_.size() >= 2048 ? Flush() : absl::OkStatus();
}

absl::Status SampleSet::Flush() {
  if (pending_.empty()) return absl::OkStatus();
  const absl::Status status = spool_.Append(AsBytes(std::span<const Sample>(pending_)));
  pending_.clear();
  return status;
}

void SampleSet::Read(size_t block, std::vector<Sample>& samples) const {
  const size_t kept = samples.size();
  samples.resize(kept + spool_.SizeOf(block) / sizeof(Sample));
  spool_.Read(block, samples.data() + kept);
}

void SampleSet::ForEachShuffled(Random& random,
                                const std::function<void(std::span<const Sample>)>& visit) const {
  std::vector<size_t> order(blocks());
  std::iota(order.begin(), order.end(), 0);
  random.Shuffle(std::span(order));
  const size_t rounds = 1 + size_ / (1 << 20);
  std::vector<Sample> samples;
  samples.reserve(size_ / rounds * 17 / 16);
  for (size_t round = 0; round < rounds; ++round) {
    samples.clear();
    for (size_t i = round; i < order.size(); i += rounds) Read(order[i], samples);
    random.Shuffle(std::span(samples));
    visit(samples);
  }
}

}  // namespace sumito
