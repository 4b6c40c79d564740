// Part of sumito-portable alone. The host's nsswitch.conf may name plug-ins, which were built for
// the host's C library and would crash the one that is linked in. These two services are built in.
#include <nss.h>

namespace {

[[gnu::constructor]] void UseBuiltInLookup() {
  __nss_configure_lookup("hosts", "files dns");
  for (const char* database : {"group", "passwd", "protocols", "services"})
    __nss_configure_lookup(database, "files");
}

}  // namespace
