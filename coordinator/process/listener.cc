#include "coordinator/process/listener.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace sumito {
namespace {

constexpr rlim_t kMaxSpareDescriptors = 128;
constexpr std::chrono::milliseconds kRestWhenShort{20};
constexpr std::chrono::seconds kWarnEvery{10};

void SetOption(int socket, int level, int option, int value) {
  setsockopt(socket, level, option, &value, sizeof(value));
}

// The kernel gives out the lowest free number, so a high one means that few are left.
bool LeavesTooFew(int descriptor) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<rlim_t>(descriptor) >=
         limit.rlim_cur - std::min(kMaxSpareDescriptors, limit.rlim_cur / 4);
}

}  // namespace

int Listener::Add(const addrinfo& address) {
  // The port is at the same place in an IPv4 address.
  sockaddr_in6 bound = {};
  socklen_t size = std::min<socklen_t>(address.ai_addrlen, sizeof(bound));
  std::memcpy(&bound, address.ai_addr, size);
  bound.sin6_port = htons(static_cast<uint16_t>(port_));
  auto* any = reinterpret_cast<sockaddr*>(&bound);
  Descriptor file(socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!file.is_open()) return errno;
  SetOption(file.get(), SOL_SOCKET, SO_REUSEADDR, 1);
  if (address.ai_family == AF_INET6) SetOption(file.get(), IPPROTO_IPV6, IPV6_V6ONLY, 0);
  if (bind(file.get(), any, size) != 0 || listen(file.get(), SOMAXCONN) != 0 ||
      getsockname(file.get(), any, &size) != 0) {
    return errno;
  }
  port_ = ntohs(bound.sin6_port);
  sockets_.push_back(std::move(file));
  return 0;
}

absl::StatusOr<std::unique_ptr<Listener>> Listener::Bind(const Address& address) {
  std::unique_ptr<Listener> listener(new Listener());
  listener->port_ = address.port;
  const std::string host = address.host.starts_with('[')
                               ? address.host.substr(1, address.host.size() - 2)
                               : address.host;
  int error = 0;
  for (const std::string& name :
       address.IsWildcard() ? std::vector<std::string>{"::", "0.0.0.0"} : std::vector{host}) {
    const addrinfo hints = {.ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int code = getaddrinfo(name.c_str(), "0", &hints, &found); code != 0)
      return BadInput("cannot listen on {}: {}", address.ToString(), gai_strerror(code));
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owned(found, freeaddrinfo);
    for (; found != nullptr; found = found->ai_next) {
      error = listener->Add(*found);
      if (error == EADDRINUSE && listener->sockets_.empty())
        return BadInput("cannot listen on {}: the port is already in use", address.ToString());
    }
    if (!listener->sockets_.empty()) return listener;
  }
  return BadInput("cannot listen on {}: {}", address.ToString(), std::strerror(error));
}

Listener::~Listener() {
  thread_.request_stop();
  for (const Descriptor& socket : sockets_) shutdown(socket.get(), SHUT_RDWR);
}

void Listener::Start(std::function<void(int, int)> take) {
  thread_ = std::jthread(
      [this, take = std::move(take)](const std::stop_token& stop) { Accept(take, stop); });
}

void Listener::Accept(const std::function<void(int, int)>& take,
                      const std::stop_token& stop) const {
  std::vector<pollfd> waiting(sockets_.size());
  for (size_t i = 0; i < waiting.size(); ++i) waiting[i] = {sockets_[i].get(), POLLIN};
  std::chrono::steady_clock::time_point next_warning;
  for (; !stop.stop_requested(); poll(waiting.data(), waiting.size(), 1000)) {
    for (const Descriptor& socket : sockets_) {
      const int connection = accept4(socket.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
      if (connection >= 0 && !LeavesTooFew(connection)) {
        SetOption(connection, IPPROTO_TCP, TCP_NODELAY, 1);
        take(socket.get(), connection);
        continue;
      }
      if (connection >= 0) {
        close(connection);
      } else if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
        std::this_thread::sleep_for(kRestWhenShort);
      } else {
        continue;
      }
      if (const auto now = std::chrono::steady_clock::now(); now >= next_warning) {
        spdlog::warn("turning connections away for lack of file descriptors; raise `ulimit -Hn`");
        next_warning = now + kWarnEvery;
      }
    }
  }
}

}  // namespace sumito
