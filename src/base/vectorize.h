// Loops that are compiled for several widths of vector, and chosen between at start-up.
#pragma once

#include <cstdint>

#include "base/room.h"

// Marks a function that the compiler vectorises.
#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define BERTH_VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define BERTH_VECTORIZED
#endif

// Each marks a function that is written out for those instructions, and may run only if they are in use.
#define BERTH_AVX2 [[gnu::target("avx2")]]
#define BERTH_AVX512 [[gnu::target("avx512f,avx512bw,avx512vl,avx512vpopcntdq,bmi2")]]

namespace berth::base {

enum class VectorSet : uint8_t { None, Avx2, Avx512 };

// That the CPU has.
VectorSet widest_vector_set();

// The widest, in an optimised build, and else none. A test may set any up to the widest.
extern VectorSet vector_set;

inline bool has_avx2() { return vector_set >= VectorSet::Avx2; }
inline bool has_avx512() { return vector_set >= VectorSet::Avx512; }

}  // namespace berth::base
