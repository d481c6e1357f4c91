#include "base/symbol.h"

#include <cstring>
#include <new>

#include "base/hash.h"

namespace berth::base {

Symbol::Symbol(std::string_view text) {
  if (text.empty()) return;
  const auto equals = [](const InternEntry& entry, const void* value) {
    return static_cast<const Entry&>(entry).text() == *static_cast<const std::string_view*>(value);
  };
  const auto make = [](void* value) -> InternEntry* {
    const std::string_view bytes = *static_cast<const std::string_view*>(value);
    auto* memory = static_cast<char*>(::operator new(sizeof(Entry) + bytes.size()));
    std::memcpy(memory + sizeof(Entry), bytes.data(), bytes.size());
    auto* entry = new (memory) Entry;
    entry->size = bytes.size();
    return entry;
  };
  ref_ = InternRef<Entry>({hash_text(text), &text, equals, make});
}

InternTable& Symbol::Entry::table() {
  static InternTable& instance = InternTable::create();
  return instance;
}

void Symbol::Entry::destroy(Entry* entry) { ::operator delete(entry); }

}  // namespace berth::base
