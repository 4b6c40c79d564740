// Part of sumito-portable alone: what must change when the C library is linked in.
#include <nss.h>

#include <array>
#include <cstdio>
#include <string>

namespace {

// The host's nsswitch.conf may name plug-ins, which were built for the host's C library and would
// crash this one. These two services are built in.
[[gnu::constructor]] void UseBuiltInLookup() {
  __nss_configure_lookup("hosts", "files dns");
  for (const char* database : {"group", "passwd", "protocols", "services"})
    __nss_configure_lookup(database, "files");
}

std::string AskHostForLibcVersion() {
  std::array<char, 32> version{};
  FILE* answer = popen("getconf GNU_LIBC_VERSION 2>/dev/null", "re");
  if (answer == nullptr) return "none";
  const bool told = std::fscanf(answer, "glibc %31s", version.data()) == 1;
  pclose(answer);
  return told ? version.data() : "none";
}

}  // namespace

// Workers share the engines that they build by this version, so it must be the host's.
extern "C" const char* __wrap_gnu_get_libc_version() {
  static const std::string kVersion = AskHostForLibcVersion();
  return kVersion.c_str();
}
