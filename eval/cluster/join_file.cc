#include "eval/cluster/join_file.h"

#include <arpa/inet.h>
#include <google/protobuf/util/json_util.h>

#include "core/files/files.h"
#include "core/text/line_reader.h"
#include "core/text/strings.h"
#include "eval/storage/digest.h"

namespace sumito {
namespace {

constexpr uint32_t kJoinFileVersion = 1;

}  // namespace

absl::StatusOr<v1::JoinFile> ReadJoinFile(const std::string& path) {
  SUMITO_ASSIGN_OR_RETURN(const std::string text, ReadText(path, 1 << 20));
  v1::JoinFile join;
  google::protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  if (!google::protobuf::util::JsonStringToMessage(text, &join, options).ok() ||
      join.version() == 0) {
    return BadInput(
        "{}: this is not a join file, or it is damaged; `sumito token create` makes one", path);
  }
  if (join.version() > kJoinFileVersion)
    return BadInput("{}: this join file is from a newer Sumito; upgrade", path);
  SUMITO_ASSIGN_OR_RETURN(const Address address, Within(path, Address::Parse(join.address())));
  // A token has the form of a hash: 256 bits in hex.
  if (!IsSha256Hex(join.token()))
    return BadInput("{}: the join file's token is missing or damaged", path);
  if (join.certificate().empty() && !address.IsLoopback()) {
    return BadInput("{}: the join file has no certificate, and {} needs TLS", path, join.address());
  }
  return join;
}

absl::Status WriteJoinFile(const std::string& path, v1::JoinFile join) {
  join.set_version(kJoinFileVersion);
  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = true;
  options.preserve_proto_field_names = true;
  std::string text;
  if (!google::protobuf::util::MessageToJsonString(join, &text, options).ok())
    return Failure("cannot encode {}", path);
  return WriteBytes(path, text, /*mode=*/0600);
}

absl::StatusOr<Address> Address::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  const std::string host =
      colon == std::string_view::npos || colon == 0 ? "127.0.0.1" : Lower(text.substr(0, colon));
  const std::optional<uint16_t> port = ParseNumber<uint16_t>(text.substr(colon + 1));
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  const char* allowed =
      bracketed ? "[]:.0123456789abcdef" : "abcdefghijklmnopqrstuvwxyz0123456789.-_";
  if (!port || host.find_first_not_of(allowed) != std::string::npos) {
    return BadInput("{} is not an address; write HOST:PORT, as in 127.0.0.1:7600", Quote(text));
  }
  return Address{host, *port};
}

bool Address::IsLoopback() const {
  in_addr numeric{};
  if (inet_pton(AF_INET, host.c_str(), &numeric) == 1) return ntohl(numeric.s_addr) >> 24 == 127;
  return host == "localhost" || host == "[::1]";
}

}  // namespace sumito
