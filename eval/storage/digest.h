// SHA-256, by which files and engines are known.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace sumito {

class Sha256 {
 public:
  Sha256();

  void Add(std::string_view bytes);
  // Adds a named value in such a way that no two lists of them give the same bytes.
  void AddField(std::string_view label, std::string_view value);
  // Of what has been added so far, in lower-case hexadecimal.
  std::string Hex() const;

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string Sha256Hex(std::string_view bytes);
std::string HmacSha256Hex(std::string_view key, std::string_view bytes);
bool IsSha256Hex(std::string_view text);

// `bytes` bytes that nobody can guess, in hexadecimal.
std::string SecretHex(size_t bytes);
// A number that no other process will pick.
uint64_t UniqueNumber();

}  // namespace sumito
