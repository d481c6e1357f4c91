#pragma once

#include "analysis/explain/explain.h"
#include "report/text/page.h"

namespace berth::report {

std::string explain_json(const Explanations& explanations);
std::string explain_text(const Explanations& explanations, Breadth breadth = Breadth::Summary,
                         Palette palette = Palette::Plain);

}  // namespace berth::report
