// Marks a function whose loops are compiled twice, with AVX2 and without, and chosen between at start-up.
#pragma once

#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define BERTH_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define BERTH_VECTORIZED
#endif

#ifdef __x86_64__
// Marks a function that may run only if has_avx2().
#define BERTH_AVX2 [[gnu::target("avx2")]]

namespace berth::base {

// Whether to run the loops that are written out for AVX2. A build that is not optimised runs the portable
// ones, so the tests cover both.
inline bool has_avx2() {
#ifdef __OPTIMIZE__
  return __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

}  // namespace berth::base
#endif
