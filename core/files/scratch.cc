#include "core/files/scratch.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "core/files/descriptor.h"

namespace sumito {
namespace {

class ScratchFile final : public Scratch {
 public:
  explicit ScratchFile(std::string neighbour) : neighbour_(std::move(neighbour)) {}

  bool Write(uint64_t offset, std::span<const char> bytes) override {
    if (!file_.is_open()) {
      std::string path = neighbour_ + "-scratch-XXXXXX";
      file_ = Descriptor(mkostemp(path.data(), O_CLOEXEC));
      if (!file_.is_open()) return false;
      unlink(path.c_str());
    }
    return pwrite(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) ==
           std::ssize(bytes);
  }

  void Read(uint64_t offset, std::span<char> bytes) override {
    const ssize_t size = pread(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (size == std::ssize(bytes)) return;
    std::fprintf(stderr, "sumito: cannot read a scratch file beside %s: %s\n", neighbour_.c_str(),
                 std::strerror(size < 0 ? errno : EIO));
    std::abort();
  }

 private:
  std::string neighbour_;
  Descriptor file_;
};

}  // namespace

std::unique_ptr<Scratch> MakeScratchBeside(std::string neighbour) {
  return std::make_unique<ScratchFile>(std::move(neighbour));
}

}  // namespace sumito
