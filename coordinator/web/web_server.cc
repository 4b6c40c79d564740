#include "coordinator/web/web_server.h"

#include <httplib.h>

#include "coordinator/control/metrics.h"
#include "coordinator/web/routes.h"
#include "core/process/machine.h"

namespace sumito {
namespace {

constexpr size_t kMaxRequestBytes = 64 << 10;

bool Present(const TlsIdentity& identity, SSL_CTX& context) {
  SSL_CTX_set_min_proto_version(&context, TLS1_2_VERSION);
  const std::string pem = identity.key + identity.certificate;
  const std::unique_ptr<BIO, int (*)(BIO*)> text(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  const std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> key(
      PEM_read_bio_PrivateKey(text.get(), nullptr, nullptr, nullptr), EVP_PKEY_free);
  const std::unique_ptr<X509, void (*)(X509*)> own(
      PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr), X509_free);
  if (SSL_CTX_use_certificate(&context, own.get()) != 1 ||
      SSL_CTX_use_PrivateKey(&context, key.get()) != 1)
    return false;
  while (X509* issuer = PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr))
    SSL_CTX_add0_chain_cert(&context, issuer);
  return true;
}

// Newer releases of httplib pass the context as an untyped pointer.
[[maybe_unused]] bool Present(const TlsIdentity& identity, void* context) {
  return Present(identity, *static_cast<SSL_CTX*>(context));
}

std::unique_ptr<httplib::Server> MakeServer(const TlsIdentity& identity) {
  if (identity.certificate.empty()) return std::make_unique<httplib::Server>();
  return std::make_unique<httplib::SSLServer>(
      [&](auto&& context) { return Present(identity, context); });
}

// A page elsewhere can point a name of its own at loopback, or post to it. Neither gets an answer.
bool IsFromOwnPage(const httplib::Request& request, bool loopback) {
  const std::string host = request.get_header_value("Host");
  const std::string origin = request.get_header_value("Origin");
  const absl::StatusOr<Address> named = Address::Parse(
      host.find(':', host.rfind(']') + 1) == std::string::npos ? host + ":80" : host);
  return (!loopback || (!host.empty() && named.ok() && named->IsLoopback())) &&
         (origin.empty() || origin == (loopback ? "http://" : "https://") + host);
}

}  // namespace

absl::StatusOr<std::unique_ptr<WebServer>> WebServer::Start(ControlPlane& control, Address address,
                                                            const TlsIdentity& identity) {
  std::unique_ptr<WebServer> web(new WebServer());
  web->server_ = MakeServer(identity);
  httplib::Server& server = *web->server_;
  const bool loopback = address.IsLoopback();
  server.set_payload_max_length(kMaxRequestBytes);
  // The server has few threads, and an idle connection would hold one.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(1);
  server.set_tcp_nodelay(true);
  server.set_socket_options([owner = web.get()](socket_t socket) {
    owner->socket_ = socket;
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  });
  server.set_default_headers({{"Content-Security-Policy",
                               "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
                               "form-action 'none'; frame-ancestors 'none'"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"Referrer-Policy", "no-referrer"},
                              {"Cache-Control", "no-store"}});
  server.set_pre_routing_handler([loopback](const httplib::Request& request,
                                            httplib::Response& response) {
    // cpp-httplib 0.11 applies its limit only to a body of declared length that is not compressed.
    const bool bounded = !request.has_header("Transfer-Encoding") &&
                         !request.has_header("Content-Encoding") &&
                         (request.method == "GET" || request.method == "HEAD" ||
                          request.has_header("Content-Length"));
    if (bounded && (request.path == "/healthz" || IsFromOwnPage(request, loopback)))
      return httplib::Server::HandlerResponse::Unhandled;
    SendError(bounded
                  ? absl::PermissionDeniedError("the Host or Origin header is not this server's")
                  : BadInput("a body needs a Content-Length and no encoding"),
              response);
    return httplib::Server::HandlerResponse::Handled;
  });
  server.Get("/healthz", [](const httplib::Request&, httplib::Response& response) {
    response.set_content("ok\n", "text/plain");
  });
  AddRoutes(server, control, /*open_to_read=*/loopback);

  const std::string host = address.host.starts_with('[')
                               ? address.host.substr(1, address.host.size() - 2)
                               : address.host;
  const bool bound = address.port == 0 ? (address.port = server.bind_to_any_port(host)) > 0
                                       : server.bind_to_port(host, address.port);
  if (!bound) return BadInput("cannot serve HTTP on {}", address.ToString());
  // The library's backlog of 5 would make all but a few simultaneous callers try again in a second.
  listen(web->socket_, SOMAXCONN);
  if (address.IsWildcard()) address.host = HostName();
  web->url_ = fmt::format("{}://{}/", loopback ? "http" : "https", address.ToString());
  web->thread_ = std::thread([&server] { server.listen_after_bind(); });
  // stop() does nothing until the server is running.
  while (!server.is_running()) std::this_thread::yield();
  return web;
}

WebServer::~WebServer() {
  if (!thread_.joinable()) return;
  server_->stop();
  thread_.join();
}

}  // namespace sumito
