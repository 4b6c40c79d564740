// A result as people read it: lines and tables, for a terminal or a page to lay out.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "sumito/v1/job.pb.h"

namespace sumito {

struct Table {
  // One that starts with '>' has its column aligned to the right.
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>> rows;

  explicit Table(std::vector<std::string> names) : headings(std::move(names)) {}
  void Add(std::vector<std::string> row) { rows.push_back(std::move(row)); }
};

class Document {
 public:
  // The line that says how the job stands. It comes last, unless it is placed.
  struct StateLine {};
  // A job stands for its own whole report.
  using Block = std::variant<std::string, Table, StateLine, v1::JobStatus>;

  template <typename... Args>
  void Line(fmt::format_string<Args...> format, Args&&... args) {
    blocks_.emplace_back(fmt::format(format, std::forward<Args>(args)...));
  }
  void Add(Block block) { blocks_.push_back(std::move(block)); }
  // For the state line.
  void set_digest(std::string digest) { digest_ = std::move(digest); }

  const std::vector<Block>& blocks() const { return blocks_; }
  const std::string& digest() const { return digest_; }

 private:
  std::vector<Block> blocks_;
  std::string digest_;
};

// "12,345".
inline std::string Grouped(uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", Grouped(number / 1000), number % 1000);
}

}  // namespace sumito
