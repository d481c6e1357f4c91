#include "api/selector_text.h"
#include "support/rooms.h"

#include <gmock/gmock.h>

namespace berth {
namespace {

TEST(SelectorText, TakesEveryFormOfKubectls) {
  EXPECT_EQ(parse_selector("a.io/B == c_1, d!=, e in (f, g-h),i notin(j),k,! l,m>1,n<20").value().text(),
            "a.io/B=c_1,d!=,e in (f,g-h),i!=j,k,!l,m>1,n<20");
}

TEST(SelectorText, RefusesWhatNoLabelCouldHoldAndABoundThatIsNoNumber) {
  for (const char* text :
       {"zone!='a'", "zone!=a;b", "!\"zone\"", "zone notin (a/b)", "cores>many", "cores<1.5", "cores>"}) {
    const Result<Selector> selector = parse_selector(text);
    ASSERT_FALSE(selector) << text;
    EXPECT_THAT(selector.error().cause, testing::HasSubstr(text));
  }
}

}  // namespace
}  // namespace berth
