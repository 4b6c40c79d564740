#include "cli/client/store_calls.h"

#include <filesystem>

#include "core/files/files.h"
#include "core/text/strings.h"
#include "sumito/v1/store_service.grpc.pb.h"
#include "worker/client/channel.h"

namespace sumito {
namespace {

using StoreStub = v1::Store::Stub;

absl::Status FromStoreCall(const grpc::Status& status) {
  if (status.error_code() != grpc::UNIMPLEMENTED) return FromGrpc(status);
  return absl::UnimplementedError("the coordinator is too old for this command; upgrade it");
}

template <typename Request, typename Reply>
absl::StatusOr<Reply> CallStore(Session& session,
                                grpc::Status (StoreStub::*method)(grpc::ClientContext*,
                                                                  const Request&, Reply*),
                                const Request& request) {
  Reply reply;
  SUMITO_RETURN_IF_ERROR(session.CallWith(
      [&](const std::shared_ptr<grpc::Channel>& channel, grpc::ClientContext& context) {
        return FromStoreCall((*v1::Store::NewStub(channel).*method)(&context, request, &reply));
      }));
  return reply;
}

absl::StatusOr<v1::TableRequest::Format> ChooseTableFormat(const std::string& name,
                                                           const std::string& path) {
  if (name.empty()) {
    const std::string ending = Lower(std::filesystem::path(path).extension().string());
    if (ending == ".jsonl" || ending == ".ndjson") return v1::TableRequest::JSON_LINES;
    if (ending == ".csv" || ending.empty()) return v1::TableRequest::CSV;
    return BadInput("cannot write {}: a table's name ends with .csv or .jsonl, or give --format",
                    path);
  }
  if (EqualsIgnoreCase(name, "csv")) return v1::TableRequest::CSV;
  if (EqualsIgnoreCase(name, "jsonl")) return v1::TableRequest::JSON_LINES;
  return BadInput("a table's --format is csv or jsonl, not {}", Quote(name));
}

}  // namespace

absl::StatusOr<v1::JobSizes> MeasureJobs(Session& session, const v1::JobIds& request) {
  return CallStore(session, &StoreStub::MeasureJobs, request);
}

absl::StatusOr<v1::PruneReport> Prune(Session& session, const v1::PruneRequest& request) {
  return CallStore(session, &StoreStub::Prune, request);
}

absl::StatusOr<v1::NamedEngine> ImportEngine(Session& session, const v1::NamedEngine& request) {
  return CallStore(session, &StoreStub::ImportEngine, request);
}

absl::StatusOr<v1::NamedEngine> RemoveEngine(Session& session, const std::string& name) {
  v1::EngineName request;
  request.set_name(ToUtf8(name));
  return CallStore(session, &StoreStub::RemoveEngine, request);
}

absl::Status WriteTable(Session& session, uint64_t job, const std::string& table,
                        const std::string& path, const std::string& format) {
  if (path.empty()) return BadInput("--table needs --out FILE, ending in .csv or .jsonl");
  SUMITO_ASSIGN_OR_RETURN(const v1::TableRequest::Format chosen, ChooseTableFormat(format, path));
  v1::TableRequest request;
  request.set_job(job);
  request.set_table(table);
  request.set_format(chosen);
  SUMITO_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(path));
  SUMITO_RETURN_IF_ERROR(session.ReadWith(
      [&](const std::shared_ptr<grpc::Channel>& channel, grpc::ClientContext& context) {
        StoreStub stub(channel);
        const auto stream = stub.ExportTable(&context, request);
        for (v1::TablePiece piece; stream->Read(&piece);) file.Write(piece.text());
        return FromStoreCall(stream->Finish());
      }));
  return file.Commit();
}

}  // namespace sumito
