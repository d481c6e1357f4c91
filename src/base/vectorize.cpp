#include "base/vectorize.h"

namespace berth::base {

VectorSet widest_vector_set() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("avx512vpopcntdq"))
    return VectorSet::Avx512;
  if (__builtin_cpu_supports("avx2")) return VectorSet::Avx2;
#endif
  return VectorSet::None;
}

#ifdef __OPTIMIZE__
VectorSet vector_set = widest_vector_set();
#else
VectorSet vector_set = VectorSet::None;
#endif

}  // namespace berth::base
