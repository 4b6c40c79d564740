#include "core/files/byte_stream.h"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "core/files/overwrite_guard.h"

namespace sumito {

ByteStream::ByteStream(std::string path, gzFile_s* file)
    : path_(std::move(path)), file_(file, gzclose) {}

absl::StatusOr<ByteStream> ByteStream::Open(const std::string& path) {
  SUMITO_RETURN_IF_ERROR(DeclareInput(path));
  // zlib passes a file through unchanged unless it starts as gzip does.
  gzFile file = gzopen(path.c_str(), "rbe");
  if (file == nullptr) return BadInput("cannot read {}: {}", path, std::strerror(errno));
  return ByteStream(path, file);
}

ByteStream ByteStream::OfText(std::string name, std::string text) {
  ByteStream stream(std::move(name), nullptr);
  stream.buffer_ = std::move(text);
  stream.end_ = stream.buffer_.size();
  return stream;
}

absl::StatusOr<std::string_view> ByteStream::Peek(size_t size) {
  if (end_ - begin_ < size && file_ != nullptr) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    if (buffer_.size() < size) buffer_.resize(size);
    const int count = gzread(file_.get(), &buffer_[end_], static_cast<unsigned>(size - end_));
    int code = Z_OK;
    gzerror(file_.get(), &code);
    if (code == Z_ERRNO) return BadInput("cannot read it: {}", std::strerror(errno));
    if (code != Z_OK) return BadInput("the gzip data is damaged or cut off");
    end_ += count;
  }
  return std::string_view(buffer_).substr(begin_, std::min(size, end_ - begin_));
}

absl::StatusOr<std::string_view> ByteStream::Read(size_t size) {
  SUMITO_ASSIGN_OR_RETURN(const std::string_view bytes, Peek(size));
  begin_ += bytes.size();
  offset_ += bytes.size();
  return bytes;
}

}  // namespace sumito
