#include "coordinator/service/reflection.h"

#include <google/protobuf/descriptor.pb.h>

#include <set>

#include "coordinator/service/calls.h"
#include "grpc/reflection/v1alpha/reflection.grpc.pb.h"
#include "sumito/v1/services.pb.h"

namespace sumito {
namespace {

using google::protobuf::FileDescriptor;
using ReflectionRequest = grpc::reflection::v1alpha::ServerReflectionRequest;
using ReflectionResponse = grpc::reflection::v1alpha::ServerReflectionResponse;

void AddWithImports(const FileDescriptor& file, std::set<const FileDescriptor*>& added,
                    ReflectionResponse::Files& files) {
  if (!added.insert(&file).second) return;
  google::protobuf::FileDescriptorProto description;
  file.CopyTo(&description);
  files.add_file_descriptor_proto(description.SerializeAsString());
  for (int i = 0; i < file.dependency_count(); ++i)
    AddWithImports(*file.dependency(i), added, files);
}

ReflectionResponse Reflect(const ReflectionRequest& request) {
  // Nothing else refers to the services' own file, and the linker would leave it out.
  google::protobuf::internal::StrongReference(descriptor_table_sumito_2fv1_2fservices_2eproto);
  const auto& pool = *google::protobuf::DescriptorPool::generated_pool();
  ReflectionResponse response;
  *response.mutable_original_request() = request;
  const FileDescriptor* file =
      request.has_file_by_filename()
          ? pool.FindFileByName(request.file_by_filename())
          : pool.FindFileContainingSymbol(request.file_containing_symbol());
  if (request.has_list_services()) {
    for (const char* name :
         {"sumito.v1.Cluster", "sumito.v1.Control", "sumito.v1.Store", "sumito.v1.Study"})
      response.mutable_list_services_response()->add_service()->set_name(name);
  } else if (file != nullptr) {
    std::set<const FileDescriptor*> added;
    AddWithImports(*file, added, *response.mutable_file_descriptor_response());
  } else {
    response.mutable_error_response()->set_error_code(grpc::NOT_FOUND);
    response.mutable_error_response()->set_error_message("not found");
  }
  return response;
}

class ReflectionService final : public grpc::reflection::v1alpha::ServerReflection::Service {
 public:
  explicit ReflectionService(const Authorizer& authorizer) : authorizer_(authorizer) {}

  grpc::Status ServerReflectionInfo(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<ReflectionResponse, ReflectionRequest>* stream) override {
    const auto check = [&] {
      return authorizer_.Check(AuthorizationOf(*context), Access::kRead).status();
    };
    for (ReflectionRequest request; check().ok() && stream->Read(&request) && check().ok();)
      stream->Write(Reflect(request));
    return ToGrpc(check());
  }

 private:
  const Authorizer& authorizer_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeReflectionService(const Authorizer& authorizer) {
  return std::make_unique<ReflectionService>(authorizer);
}

}  // namespace sumito
