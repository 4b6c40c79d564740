// Room for what does not fit in memory, and need not outlive the process.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace sumito {

// For one thread at a time.
class Scratch {
 public:
  virtual ~Scratch() = default;

  // Returns false if there is no room, and then the caller keeps the bytes.
  virtual bool Write(uint64_t offset, std::span<const char> bytes) = 0;
  // Gives back what was written. A disk that cannot ends the process, as failing memory would.
  virtual void Read(uint64_t offset, std::span<char> bytes) = 0;
};

// A file without a name, in the same folder as `neighbour`. It is made at the first write.
std::unique_ptr<Scratch> MakeScratchBeside(std::string neighbour);

}  // namespace sumito
