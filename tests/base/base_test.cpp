#include <gmock/gmock.h>

#include <set>
#include <thread>

#include "base/bitset.h"
#include "base/cache.h"
#include "base/change_log.h"
#include "base/hash_table.h"
#include "base/interned_list.h"
#include "base/json_writer.h"
#include "base/packed_text.h"
#include "base/random.h"
#include "base/text.h"
#include "base/time.h"
#include "support/rooms.h"
#include "support/vector_sets.h"

namespace berth {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

TEST(Interning, SharesEqualValuesAndReclaimsThemWithTheLastCopy) {
  const int64_t before = InternTable::population();
  {
    const Interned<std::vector<Symbol>> one({Symbol("shop"), Symbol("web")});
    const Interned<std::vector<Symbol>> other({Symbol("shop"), Symbol("web")});
    EXPECT_EQ(&*one, &*other);
    EXPECT_FALSE(one == one.edited([](auto& list) { list.pop_back(); }));
    EXPECT_EQ(InternTable::population(), before + 3);
  }
  EXPECT_EQ(InternTable::population(), before);
}

TEST(Interning, AnEditOfAListLeavesItsCopies) {
  const InternedList<int> first{1, 2};
  InternedList<int> second = first;
  second.edit([](std::vector<int>& items) { items.push_back(3); });
  EXPECT_THAT(first.items(), ElementsAre(1, 2));
  EXPECT_TRUE(second == (InternedList<int>{1, 2, 3}));
  second.edit([](std::vector<int>& items) { items.clear(); });
  EXPECT_TRUE(second.empty());
}

TEST(PackedText, GivesBackAnyTextAndTellsAllApart) {
  const std::string uuid = "0f8fad5b-d9cb-469f-a165-70867728950e";
  std::set<std::string> texts = {"", std::string(1, '\0'), "00000000-0000-0000-8000-000000000000"};
  for (size_t at = 0; at < uuid.size(); ++at) {
    texts.insert(uuid.substr(0, at));
    texts.insert(std::string(at, '\xff'));
    for (const char other : std::string_view("08bcfA-g\x80"))
      texts.insert(std::string(uuid).replace(at, 1, 1, other));
  }
  const int64_t before = InternTable::population();
  EXPECT_EQ(PackedText(uuid).str(), uuid);
  {
    const std::vector<PackedText> all(texts.begin(), texts.end());
    PackedText held;
    for (const std::string& text : texts) {
      held = PackedText(text);
      ASSERT_EQ(held.str(), text);
      EXPECT_EQ(held.empty(), text.empty());
      EXPECT_TRUE(held == Symbol(text));
      ASSERT_EQ(std::ranges::count(all, held), 1) << text;
      EXPECT_EQ(std::ranges::find(all, held)->hash(), held.hash());
    }
  }
  const PackedText packed(uuid);
  EXPECT_EQ(InternTable::population(), before);
}

TEST(Interning, SurvivesThreadsThatMakeAndDropTheSameText) {
  const int64_t before = InternTable::population();
  const auto churn = [] {
    for (int i = 0; i < 5000; ++i) {
      const std::string text = std::to_string(i % 3);
      ASSERT_EQ(Symbol(text).view(), text);
    }
  };
  {
    const std::jthread other(churn);
    churn();
  }
  EXPECT_EQ(InternTable::population(), before);
}

TEST(Bitset, BehavesAsASetOfIntegers) {
  Random random(1);
  for (int round = 0; round < 50; ++round) {
    const size_t size = 1 + random.below(400);
    std::set<uint32_t> model;
    Bitset kept(size);
    Bitset removed(size);
    for (size_t left = random.below(size); left > 0; --left)
      kept.insert(*model.insert(random.below(size)).first);
    bool overlap = false;
    for (size_t left = random.below(9); left > 0; --left) {
      const size_t member = random.below(size);
      removed.insert(member);
      overlap |= model.erase(member) > 0;
    }
    EXPECT_EQ(Bitset().assign_common(kept, removed), overlap);
    kept -= removed;
    ASSERT_EQ(kept.count(), model.size());
    size_t index = 0;
    auto expected = model.begin();
    for (const uint32_t member : kept) {
      EXPECT_EQ(member, *expected++);
      EXPECT_EQ(kept.nth(index++), member);
    }
    EXPECT_EQ(index, model.size());
  }
}

TEST(Bitset, CountsAndPicksAlikeWithEachSetOfInstructions) {
  with_each_vector_set([] {
    Random random(1);
    for (size_t words = 1; words <= 140; words += 1 + words / 27) {
      Bitset set(words * Bitset::kWordBits);
      Bitset other(set.size());
      std::vector<uint32_t> members;
      size_t common = 0;
      const uint64_t one_in = std::array<uint64_t, 3>{1, 3, 90}[words % 3];
      for (uint32_t each = 0; each < set.size(); ++each) {
        set.set(each, random.below(one_in) == 0);
        other.set(each, random.below(2) == 0);
        if (set.contains(each)) members.push_back(each);
        common += set.contains(each) && other.contains(each) ? 1 : 0;
      }
      ASSERT_EQ(set.count(), members.size());
      EXPECT_EQ(set.count_common(other), common);
      std::vector<uint32_t> listed{7};
      set.list(listed);
      EXPECT_EQ(listed, members);
      for (size_t index = 0; index < members.size(); ++index) ASSERT_EQ(set.nth(index), members[index]);
    }
  });
}

TEST(HashTable, BehavesAsAMapWhereHashesCollide) {
  Random random(1);
  HashTable<int> table;
  std::set<int> model;
  for (int step = 0; step < 20'000; ++step) {
    const auto key = static_cast<int>(random.below(1 + step / 40));
    const uint64_t hash = key / 3;
    const int* found = table.find(hash, [key](int value) { return value == key; });
    ASSERT_EQ(found != nullptr, model.contains(key)) << step;
    if (found == nullptr) {
      table.insert(hash, key);
      model.insert(key);
    } else {
      ASSERT_EQ(table.extract(found), key);
      model.erase(key);
    }
    ASSERT_EQ(table.size(), model.size());
  }
  std::set<int> held;
  table.for_each([&held](uint64_t /*hash*/, int value) { held.insert(value); });
  EXPECT_EQ(held, model);
}

TEST(Cache, GivesAHeavyKeyTheRoomOfManyLightOnes) {
  Cache<std::vector<int>, int> cache(8, 10);
  for (int i = 0; i < 8; ++i) cache.get({i}, [] { return 0; });
  for (int i = 0; i < 3; ++i) cache.get(std::vector<int>(1000, i), [] { return 0; });
  int heavy = 0;
  for (int i = 0; i < 8; ++i) {
    EXPECT_EQ(cache.find({i}), nullptr);
    heavy += cache.find(std::vector<int>(1000, i)) != nullptr ? 1 : 0;
  }
  EXPECT_EQ(heavy, 2);
}

TEST(Cache, KeepsWhatIsAskedForAgainAndStaysBounded) {
  Cache<int, int> cache(4);
  int made = 0;
  const auto get = [&](int key) { return cache.get(key, [&] { return ++made; }); };
  const std::weak_ptr<int> once = get(1);
  for (int key = 100; key < 120; ++key) {
    EXPECT_EQ(*get(0), 2);
    get(key);
  }
  EXPECT_TRUE(once.expired());
  cache.expire(7);
  EXPECT_EQ(*get(0), 23);
}

TEST(ChangeLog, ReplaysOnlyWhatItStillKnowsWhole) {
  ChangeLog<int, 3> log;
  std::vector<int> seen;
  const auto replay = [&](uint64_t since) {
    return log.replay(since, 9, [&](int change) { seen.push_back(change); });
  };
  EXPECT_FALSE(replay(log.kNever));
  const uint64_t start = log.version();
  for (const int change : {1, 2, 3, 4}) log.record(change);
  EXPECT_FALSE(replay(start));
  EXPECT_TRUE(replay(start + 1));
  EXPECT_THAT(seen, ElementsAre(2, 3, 4));
  const uint64_t last = log.version();
  log.invalidate();
  EXPECT_FALSE(replay(last));
}

TEST(JsonWriter, EscapesAnyText) {
  JsonWriter json;
  json.open_map()
      .field("a\"b", "é\n\\\xff")
      .key("list")
      .open_list()
      .value(1)
      .value(true)
      .open_map()
      .close_map()
      .value(nullptr);
  EXPECT_EQ(json.close_list().close_map().take(), R"({"a\"b":"é\u000a\\\ufffd","list":[1,true,{},null]})");
}

TEST(Text, ShowsControlCharactersInsteadOfObeyingThem) {
  EXPECT_EQ(printable("é\x1b[2J\xc2\x9b\xc0\xaf"), R"(é\x1b[2J\xc2\x9b\xc0\xaf)");
}

TEST(Text, WhatWouldHideOrReorderTextIsSpeltOut) {
  const std::string text = "a\u202eb\u202c\u2066\u2069\u200b\u061c\u2028\ufeff\u00ad\uffff\U000e0041";
  const std::string spelt = R"(a\u202eb\u202c\u2066\u2069\u200b\u061c\u2028\ufeff\u00ad\uffff)";
  EXPECT_EQ(printable(text), spelt + R"(\U000e0041)");
  EXPECT_EQ(JsonWriter().value(text + "\u009b").take(), '"' + spelt + R"(\udb40\udc41\u009b")");
  EXPECT_EQ(printable("שלום 日本 \u00a0\u2027\u202f\U0001f600"), "שלום 日本 \u00a0\u2027\u202f\U0001f600");
}

TEST(Text, SuggestsOnlyANearWord) {
  const std::vector<std::string_view> words = {"explain", "simulate"};
  EXPECT_EQ(did_you_mean("simulaet", words), "; did you mean \"simulate\"?");
  EXPECT_EQ(did_you_mean("delete", words), "");
}

TEST(Time, ReadsAndWritesRfc3339) {
  EXPECT_EQ(format_micro_time(parse_time("2024-03-01T01:02:03.5+02:00").value()),
            "2024-02-29T23:02:03.500000Z");
  for (const char* text :
       {"", "2023-02-29T00:00:00Z", "2024-01-01T24:00:00Z", "2024-01-01T00:00:00", "2024-01-01"}) {
    EXPECT_EQ(parse_time(text), std::nullopt) << text;
  }
}

TEST(Time, ReadsAndWritesGosDurations) {
  EXPECT_EQ(parse_duration("1h0.5m20ms"), 1h + 30s + 20ms);
  EXPECT_EQ(format_duration(90s), "1m30s");
  for (const char* text : {"", "15", "s", "1d", "9999999999h"})
    EXPECT_EQ(parse_duration(text), std::nullopt) << text;
}

}  // namespace
}  // namespace berth
