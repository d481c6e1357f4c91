// The JSON that extenders are sent, and what their answers mean.
#pragma once

#include <span>

#include "base/document.h"
#include "engine/advice.h"
#include "live/extenders/whole_objects.h"

namespace berth::live {

// An extender with a cache of its own is sent names and UIDs, and any other the whole objects.
enum class Form : uint8_t { Names, Objects };

// For filter and prioritize.
std::string nodes_message(const Pod& pod, std::span<const Symbol> nodes, Form form,
                          const WholeObjects& objects);
std::string preempt_message(const Pod& pod, std::span<const Candidate> candidates, Form form,
                            const WholeObjects& objects);
std::string bind_message(const Pod& pod, const Symbol& node);

struct FilterAnswer {
  std::vector<Symbol> nodes;
  std::vector<Advice::Objection> objections;
};

// An answer that names a node which was not asked about, or a victim that is not there, is an error.
Result<FilterAnswer> read_filter_answer(Value answer, std::span<const Symbol> asked, Form form);
Result<Map<Symbol, int64_t>> read_priorities(Value answer);
Result<std::vector<Candidate>> read_preempt_answer(Value answer, std::span<const Candidate> asked,
                                                   const Cluster& cluster);
Result<> read_bind_answer(Value answer);

}  // namespace berth::live
