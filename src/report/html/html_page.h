// A command's answer as one page that needs no network. The page's script draws it from the JSON report.
#pragma once

#include "analysis/census.h"
#include "report/ci/ci_formats.h"

namespace berth::report {

struct PageContent {
  std::string_view command;  // which picks the view, in scripts/main.js
  std::string json;
  std::string text;  // for a browser that runs no scripts
  // For the heat map, where the report lacks the nodes.
  Census before;
  Census after;
  std::string summary;  // the headline, for the views that do not make their own
  std::vector<Remark> remarks;
};

std::string html_page(const PageContent& content);

}  // namespace berth::report
