add_library(sumito_worker STATIC)
sumito_add_sources(sumito_worker)
target_link_libraries(sumito_worker
  PUBLIC sumito_eval sumito_rpc
  PRIVATE OpenSSL::Crypto spdlog::spdlog)
