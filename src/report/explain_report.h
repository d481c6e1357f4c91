#pragma once

#include "analysis/explain.h"

namespace berth {

enum class Breadth : uint8_t { Summary, EveryNode };

std::string explain_json(const Explanations& explanations);
std::string explain_text(const Explanations& explanations, Breadth breadth = Breadth::Summary);

}  // namespace berth
