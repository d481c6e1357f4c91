#pragma once

#include <gtest/gtest.h>

#include "base/vectorize.h"

namespace berth {

// Runs the test with each set that this CPU has.
template <class Test>
void with_each_vector_set(Test test) {
  using base::VectorSet;
  const VectorSet before = base::vector_set;
  for (const VectorSet each : {VectorSet::None, VectorSet::Avx2, VectorSet::Avx512}) {
    if (each > base::widest_vector_set()) continue;
    SCOPED_TRACE(testing::Message() << "vector set " << static_cast<int>(each));
    base::vector_set = each;
    test();
  }
  base::vector_set = before;
}

}  // namespace berth
