#pragma once

#include <rapidcheck.h>

#include <string>
#include <vector>

#include "support/support.h"

namespace keepstone {

/// Up to a few hundred of `pieces`, end to end.
inline rc::Gen<std::string> text_made_of(const std::vector<std::string>& pieces) {
  return rc::gen::map(rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)),
                      [](const std::vector<std::string>& chosen) {
                        std::string text;
                        for (const std::string& piece : chosen) text += piece;
                        return text;
                      });
}

/// Valid UTF-8 with what tends to break parsers.
inline rc::Gen<std::string> awkward_text() {
  return text_made_of({"a", "Word", " ", " ",  "\n", "\"", ",", ";",  "\t",     "\\", "{", "}",
                       "[", "]",    "é", "北", "👍", "_",  "7", ". ", "\u0301", "ー", "'", "#"});
}

}  // namespace keepstone

/// A seeded property test. Its body draws values with `*generator` and checks with RC_ASSERT.
#define PROPERTY(suite, name)                                \
  void suite##name();                                        \
  TEST(suite, name) { EXPECT_TRUE(rc::check(suite##name)); } \
  void suite##name()
