#include "plugins/volumes/storage_words.h"

#include "base/text.h"

namespace berth::plugins {

std::string either_term(const NodeSelector& selector) {
  std::vector<std::string> terms;
  for (const NodeSelectorTerm& term : selector.terms) terms.push_back(term.text());
  return terms.empty() ? "no node" : join(terms, " or ");
}

}  // namespace berth::plugins
