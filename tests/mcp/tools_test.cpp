#include "mcp/compact.h"
#include "mcp/methods.h"
#include "recall/tokens.h"
#include "support/support.h"

namespace keepstone {
namespace {

TEST(McpTools, TheWholeListIsUnder1500Tokens) {
  const std::int64_t tokens = count_tokens(to_line(list_tools()));
  RecordProperty("tokens", static_cast<int>(tokens));
  EXPECT_LT(tokens, 1500);
}

TEST(McpTools, AWikiPageCitesEachSourceOnceByItsShortId) {
  const Json claim{{"text", "Bees."}, {"sources", Json::array({"01JNJ3X8Z0AAAAAA7Q3M9XKD2B"})}};
  const Json page{{"name", "Hives"}, {"markdown", "# Hives"}, {"claims", {claim, claim}}};
  EXPECT_EQ(to_line(must(compact_wiki(page, {}))),
            R"({"name":"Hives","markdown":"# Hives","sources":["7Q3M9XKD2B"]})");
}

}  // namespace
}  // namespace keepstone
