#include "eval/storage/digest.h"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <sys/random.h>

#include <array>
#include <cstdlib>
#include <span>
#include <vector>

namespace sumito {
namespace {

std::string ToHex(std::span<const unsigned char> bytes) {
  std::string hex;
  for (const unsigned char byte : bytes) hex += fmt::format("{:02x}", byte);
  return hex;
}

void FillWithEntropy(void* bytes, size_t size) {
  if (getentropy(bytes, size) != 0) std::abort();  // Only a kernel older than 2014 refuses.
}

}  // namespace

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr);
}

void Sha256::Add(std::string_view bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
}

void Sha256::AddField(std::string_view label, std::string_view value) {
  Add(fmt::format("{} {} {}\n", label, value.size(), value));
}

std::string Sha256::Hex() const {
  const Sha256 copy;
  EVP_MD_CTX_copy_ex(copy.context_.get(), context_.get());
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(copy.context_.get(), digest.data(), nullptr);
  return ToHex(digest);
}

std::string Sha256Hex(std::string_view bytes) {
  Sha256 hash;
  hash.Add(bytes);
  return hash.Hex();
}

std::string HmacSha256Hex(std::string_view key, std::string_view bytes) {
  std::array<unsigned char, 32> digest{};
  HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
       reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data(), nullptr);
  return ToHex(digest);
}

bool IsSha256Hex(std::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string SecretHex(size_t bytes) {
  std::vector<unsigned char> secret(bytes);
  FillWithEntropy(secret.data(), secret.size());
  return ToHex(secret);
}

uint64_t UniqueNumber() {
  uint64_t number = 0;
  FillWithEntropy(&number, sizeof(number));
  return number;
}

}  // namespace sumito
