add_library(sumito_eval STATIC)
add_library(sumito::eval ALIAS sumito_eval)
set(fit_kernels fit/kernels.cc fit/network/slice_kernels.cc)
sumito_add_sources(sumito_eval ${fit_kernels})
sumito_compile_for_each_level(engines/searchers.cc)
target_compile_options(sumito_eval PRIVATE -fno-math-errno)
# Eigen would otherwise order its sums by the size of the processor's caches, and take square roots
# from an approximation that differs between Intel and AMD.
set(same_on_every_processor EIGEN_NO_CPUID EIGEN_FAST_MATH=0)
target_compile_definitions(sumito_eval PRIVATE ${same_on_every_processor})
target_link_libraries(sumito_eval
  PUBLIC sumito_core sumito_proto
  PRIVATE "$<BUILD_INTERFACE:Eigen3::Eigen>" OpenSSL::Crypto ZLIB::ZLIB zstd::libzstd_shared)

file(GLOB shipped_weights CONFIGURE_DEPENDS weights/*.weights)
sumito_embed(sumito_eval "${PROJECT_SOURCE_DIR}/cmake/shipped_weights.cc.in" ${shipped_weights})

# Eigen unrolls whatever costs less than the limit times the lanes, and gives a sum of unknown length
# the cost 10000. With 16 lanes, a limit above 624 makes such a sum recurse for ever.
# Always optimised, so that no shared inline function is left in a copy that needs AVX.
function(sumito_add_fit_kernels level)
  add_library(sumito_fit_${level} OBJECT ${fit_kernels})
  set_target_properties(sumito_fit_${level} PROPERTIES UNITY_BUILD OFF)
  sumito_set_warnings(sumito_fit_${level})
  target_compile_options(sumito_fit_${level} PRIVATE -O2 -fopenmp-simd -fno-trapping-math -Wno-uninitialized ${ARGN})
  target_compile_definitions(sumito_fit_${level} PRIVATE
    ${same_on_every_processor} NDEBUG Eigen=Eigen${level} EIGEN_UNROLLING_LIMIT=600
    SUMITO_FIT_KERNELS=k${level}FitKernels SUMITO_SLICE_KERNELS=k${level}SliceKernels)
  target_link_libraries(sumito_fit_${level} PRIVATE sumito_core Eigen3::Eigen)
  target_sources(sumito_eval PRIVATE $<TARGET_OBJECTS:sumito_fit_${level}>)
  set_property(GLOBAL APPEND PROPERTY SUMITO_FIT_KERNELS $<TARGET_OBJECTS:sumito_fit_${level}>)
endfunction()

sumito_add_fit_kernels(Baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  sumito_add_fit_kernels(Avx2 -mavx2 -mfma)
  sumito_add_fit_kernels(Avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma)
  # Tools need to see the file only once.
  set_target_properties(sumito_fit_Avx2 sumito_fit_Avx512 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
