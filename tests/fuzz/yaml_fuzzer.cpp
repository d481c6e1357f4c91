// The input is YAML. Read item by item, with the block scanner and the second thread, it must give the trees
// and lines that libyaml gives alone.
#include "fuzz/fuzz.h"
#include "fuzz/reading.h"

namespace berth {

void fuzz(std::string_view input) {
  require_objects_or_an_error(input);
  // A comment in front keeps the text from the JSON reader.
  const std::string text =
      filler_before(input, '#').append(input.find('{') != input.npos ? "#\n" : "").append(input);
  const Reading quick = Reading::item_by_item(text, true);
  const Reading whole = Reading::whole(text, true);
  // Of several faults, they may meet different ones first.
  if (quick.error && whole.error) return;
  require_same(quick.error.value_or(Error()).text(), whole.error.value_or(Error()).text(),
               "the scanner refuses what libyaml refuses, and nothing else");
  if (!whole.repeats_items) require_same(quick.transcript, whole.transcript, "the scanner reads as libyaml");
}

}  // namespace berth
