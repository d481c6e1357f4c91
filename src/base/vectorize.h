// Marks a function whose loops are compiled twice, with AVX2 and without, and chosen between at start-up.
#pragma once

#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define BERTH_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define BERTH_VECTORIZED
#endif
