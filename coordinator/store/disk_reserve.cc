#include "coordinator/store/disk_reserve.h"

#include <fcntl.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <cerrno>
#include <tuple>

namespace sumito {
namespace {

constexpr uint64_t kMaxReserveBytes = 16 << 20;
constexpr uint64_t kMinReserveBytes = 256 << 10;
constexpr uint64_t kReserveBytesAtRest = 1 << 20;

uint64_t ReserveSizeFor(const Descriptor& file) {
  struct statvfs disk = {};
  if (fstatvfs(file.get(), &disk) != 0 || disk.f_blocks == 0) return kMaxReserveBytes;
  return std::clamp<uint64_t>(disk.f_blocks * disk.f_frsize / 8, kMinReserveBytes,
                              kMaxReserveBytes);
}

}  // namespace

DiskReserve::DiskReserve(const std::string& path, std::string log_path)
    : file_(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)),
      log_path_(std::move(log_path)),
      bytes_(ReserveSizeFor(file_)) {}

DiskReserve::~DiskReserve() {
  if (access(log_path_.c_str(), F_OK) == 0) return;
  bytes_ = std::min(bytes_, kReserveBytesAtRest);
  held_ = false;
  if (ftruncate(file_.get(), static_cast<off_t>(bytes_)) == 0) Hold();
}

bool DiskReserve::Hold() {
  held_ = held_ || fallocate(file_.get(), 0, 0, static_cast<off_t>(bytes_)) == 0 ||
          (errno != ENOSPC && errno != EDQUOT);
  return held_;
}

void DiskReserve::Release() {
  std::ignore = ftruncate(file_.get(), 0);
  held_ = false;
}

}  // namespace sumito
