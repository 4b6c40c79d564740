#include "coordinator/process/coordinator.h"

#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>
#include <sys/stat.h>

#include <filesystem>
#include <optional>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/control/endpoint.h"
#include "coordinator/control/scheduler_thread.h"
#include "coordinator/process/listener.h"
#include "coordinator/process/webhook.h"
#include "coordinator/service/grpc_services.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/web/web_server.h"
#include "core/files/files.h"
#include "core/process/machine.h"
#include "eval/cluster/join_file.h"
#include "eval/engines/engine_files.h"

namespace sumito {
namespace {

using Kind = CoordinatorOptions::Kind;

// Fills in `address`.
absl::StatusOr<std::unique_ptr<Listener>> BindFor(const CoordinatorOptions& options,
                                                  const v1::JoinFile& last_endpoint,
                                                  Address& address) {
  if (!options.listen.empty()) {
    SUMITO_ASSIGN_OR_RETURN(address, Address::Parse(options.listen));
    return Listener::Bind(address);
  }
  const absl::StatusOr<Address> last = Address::Parse(last_endpoint.address());
  if (options.kind == Kind::kStanding && last.ok() && last->IsLoopback()) {
    if (auto again = Listener::Bind(address = *last); again.ok()) return again;
  }
  return Listener::Bind(address = {"127.0.0.1", 0});
}

// The store holds the TLS key, and the data directory may be one that others can read. SQLite gives
// its other files the mode of the first.
absl::StatusOr<std::unique_ptr<Database>> OpenPrivately(const DataDirectory& directory) {
  const mode_t usual = umask(0077);
  absl::StatusOr<std::unique_ptr<Database>> database = directory.OpenForWriting();
  umask(usual);
  return database;
}

// It stays the same from one coordinator to the next.
absl::StatusOr<std::string> KeptSecret(const std::string& path) {
  if (const auto held = ReadBytes(path, 100); held.ok() && IsSha256Hex(*held)) return held;
  std::string token = SecretHex(32);
  SUMITO_RETURN_IF_ERROR(WriteBytes(path, token, /*mode=*/0600));
  return token;
}

absl::StatusOr<WebhookTarget> WebhookTargetOf(const CoordinatorOptions& options,
                                              const DataDirectory& directory) {
  SUMITO_ASSIGN_OR_RETURN(WebhookTarget target, WebhookTarget::Parse(options.webhook));
  const std::string& path = options.webhook_secret_path;
  SUMITO_ASSIGN_OR_RETURN(
      const std::string secret,
      path.empty() ? KeptSecret(directory.File("webhook.secret")) : ReadBytes(path, 4096));
  target.secret = Trim(secret);
  if (target.secret.size() < 16) return BadInput("{}: a secret has at least 16 characters", path);
  return target;
}

}  // namespace

// In the order in which they must be built, and the reverse of that in which they must end.
struct Coordinator::Parts {
  CoordinatorOptions options;
  DataDirectory directory;
  Descriptor lock;
  v1::JoinFile join;
  std::string local_worker_token = SecretHex(32);
  std::optional<WebhookTarget> webhook_target;
  Uploads uploads;
  std::unique_ptr<Authorizer> authorizer;
  std::unique_ptr<SchedulerThread> thread;
  std::unique_ptr<ControlPlane> control;
  std::vector<std::unique_ptr<grpc::Service>> services;
  std::unique_ptr<grpc::Server> server;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor;
  std::unique_ptr<Listener> listener;
  std::unique_ptr<WebServer> web;
  std::unique_ptr<Webhook> webhook;

  void RemoveJoinFiles() const {
    for (const std::string_view name : {kOwnerJoinFile, kLocalWorkerJoinFile})
      std::remove(directory.File(name).c_str());
  }

  bool Listens() const {
    return options.kind == Kind::kTemporary || options.kind == Kind::kStanding;
  }

  absl::Status TakeDirectory() {
    SUMITO_ASSIGN_OR_RETURN(lock, directory.Lock());
    directory.Pin(lock);
    SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<Database> database, OpenPrivately(directory));
    SUMITO_RETURN_IF_ERROR(UpgradeStore(*database));
    if (!options.webhook.empty()) {
      SUMITO_ASSIGN_OR_RETURN(webhook_target, WebhookTargetOf(options, directory));
      KeepNotices(*database);
    }
    RemoveJoinFiles();
    std::error_code ignored;
    std::filesystem::remove_all(directory.scratch(), ignored);
    std::filesystem::create_directory(directory.scratch(), ignored);
    SUMITO_ASSIGN_OR_RETURN(*join.mutable_token(), KeptSecret(directory.File("owner.token")));
    authorizer = std::make_unique<Authorizer>(join.token(), local_worker_token);
    authorizer->SetTokens(AllTokens(*database));
    // No worker may join while the record of who is quarantined cannot be read.
    AllQuarantined(*database);
    if (const absl::Status status = database->TakeError(); Listens() && !status.ok()) return status;
    thread = std::make_unique<SchedulerThread>(std::move(database), uploads, directory,
                                               options.program, options.scheduling);
    // Before anyone can ask, so that a job never looks interrupted under a standing coordinator.
    if (options.kind == Kind::kStanding)
      thread->Post([this] { thread->scheduler().lifecycle().ResumeInterrupted(); });
    return absl::OkStatus();
  }

  absl::StatusOr<TlsIdentity> Identity() const {
    if (!options.certificate_path.empty())
      return ReadIdentity(options.certificate_path, options.key_path);
    return thread->Call([&] { return OwnIdentity(thread->scheduler().database()); });
  }

  void Build(grpc::ServerBuilder& builder) {
    control = std::make_unique<ControlPlane>(directory, uploads, *authorizer, thread.get());
    services = MakeServices(*control);
    for (const std::unique_ptr<grpc::Service>& service : services)
      builder.RegisterService(service.get());
    builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
    server = builder.BuildAndStart();
  }

  absl::Status Listen() {
    AllowManyFiles();
    v1::JoinFile last_endpoint;
    SUMITO_RETURN_IF_ERROR(directory.Read([&](Database& database) {
      last_endpoint = LastEndpoint(database);
      return absl::OkStatus();
    }));
    Address address;
    SUMITO_ASSIGN_OR_RETURN(listener, BindFor(options, last_endpoint, address));
    address.port = listener->port();
    std::shared_ptr<grpc::ServerCredentials> credentials = grpc::InsecureServerCredentials();
    if (options.tls || !options.certificate_path.empty() || !address.IsLoopback()) {
      SUMITO_ASSIGN_OR_RETURN(const TlsIdentity identity, Identity());
      grpc::SslServerCredentialsOptions tls;
      tls.pem_key_cert_pairs.push_back({identity.key, identity.certificate});
      credentials = grpc::SslServerCredentials(tls);
      join.set_certificate(identity.certificate);
      join.set_server_name(identity.server_name);
    }
    grpc::EnableDefaultHealthCheckService(true);
    grpc::ServerBuilder builder;
    acceptor = builder.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD, credentials);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 10'000);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, 100);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, 120'000);
    builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
    builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(256));
    Build(builder);
    if (server == nullptr) return BadInput("cannot listen on {}", address.ToString());
    listener->Start([this](int listening, int connection) {
      grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters accepted;
      accepted.listener_fd = listening;
      accepted.fd = connection;
      acceptor->HandleNewConnection(&accepted);
    });
    join.set_address(address.ToString());
    if (options.kind == Kind::kStanding) {
      v1::JoinFile endpoint = join;
      endpoint.clear_token();
      SUMITO_RETURN_IF_ERROR(
          thread->Call([&] { return RememberEndpoint(thread->scheduler().database(), endpoint); }));
    }
    if (address.IsWildcard()) join.set_address(Address{"127.0.0.1", address.port}.ToString());
    join.set_temporary(options.kind == Kind::kTemporary);
    SUMITO_RETURN_IF_ERROR(ServeWeb());
    SUMITO_RETURN_IF_ERROR(WriteJoinFile(directory.File(kOwnerJoinFile), join));
    v1::JoinFile for_workers = join;
    for_workers.set_token(local_worker_token);
    SUMITO_RETURN_IF_ERROR(WriteJoinFile(directory.File(kLocalWorkerJoinFile), for_workers));
    DataDirectory::MarkServed(lock);
    if (webhook_target)
      webhook = std::make_unique<Webhook>(*webhook_target, join.dashboard(), *control);
    return absl::OkStatus();
  }

  absl::Status ServeWeb() {
    if (options.http == "off" || (options.http.empty() && !Listens())) return absl::OkStatus();
    SUMITO_ASSIGN_OR_RETURN(const Address address,
                            Address::Parse(options.http.empty() ? "0" : options.http));
    // cpp-httplib does not say why it cannot bind.
    SUMITO_RETURN_IF_ERROR(Listener::Bind(address).status());
    SUMITO_ASSIGN_OR_RETURN(const TlsIdentity identity,
                            address.IsLoopback() ? TlsIdentity() : Identity());
    SUMITO_ASSIGN_OR_RETURN(web, WebServer::Start(*control, address, identity));
    join.set_dashboard(web->url());
    return absl::OkStatus();
  }
};

Coordinator::Coordinator(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

absl::StatusOr<std::unique_ptr<Coordinator>> Coordinator::Start(const CoordinatorOptions& options) {
  std::unique_ptr<Coordinator> coordinator(new Coordinator(
      std::unique_ptr<Parts>(new Parts{options, DataDirectory(options.data_directory)})));
  Parts& parts = *coordinator->parts_;
  if (options.kind == Kind::kReader) {
    parts.join.set_token(SecretHex(32));
    parts.authorizer = std::make_unique<Authorizer>(parts.join.token(), parts.local_worker_token);
  } else {
    SUMITO_RETURN_IF_ERROR(parts.TakeDirectory());
  }
  if (parts.Listens()) {
    SUMITO_RETURN_IF_ERROR(parts.Listen());
  } else {
    grpc::ServerBuilder builder;
    parts.Build(builder);
    SUMITO_RETURN_IF_ERROR(parts.ServeWeb());
  }
  return coordinator;
}

Coordinator::~Coordinator() {
  parts_->listener.reset();
  if (parts_->lock.is_open() && CheckDirectory().ok()) parts_->RemoveJoinFiles();
  parts_->webhook.reset();
  if (parts_->server == nullptr) return;
  if (SchedulerThread* thread = parts_->thread.get()) {
    thread->Call([&] {
      parts_->control->Close();
      thread->scheduler().Expel([](const WorkerSession&) { return true; },
                                absl::UnavailableError("the coordinator is stopping"));
      thread->local_workers().Clear();
    });
  }
  parts_->web.reset();
  // The scheduler must outlive the streams, because it is the one that finishes them.
  parts_->server->Shutdown(std::chrono::system_clock::now() + std::chrono::milliseconds(20));
  parts_->server.reset();
  parts_->thread.reset();
}

absl::Status Coordinator::CheckDirectory() const { return parts_->directory.CheckPinned(); }

const v1::JoinFile& Coordinator::join() const { return parts_->join; }

std::shared_ptr<grpc::Channel> Coordinator::InProcessChannel() const {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  return parts_->server->InProcessChannel(arguments);
}

void Coordinator::StartLocalWorkers(int count) {
  parts_->thread->Post(
      [thread = parts_->thread.get(), count] { thread->local_workers().Want(count); });
}

bool Coordinator::CloseIfIdle() {
  SchedulerThread& thread = *parts_->thread;
  return thread.Await(
      [&] {
        const bool idle = thread.scheduler().board().jobs().empty() || !CheckDirectory().ok();
        if (idle) parts_->control->Close();
        return idle;
      },
      std::chrono::milliseconds(100));
}

}  // namespace sumito
