#include "memory/analysis.h"

#include <algorithm>

#include "memory/location.h"

namespace keepstone {

Analysis analyse(Analyzer& analyzer, Kind kind, const Body& body) {
  Analysis analysis;
  for (const ByteRange passage : passages_in(kind, body.field(field::kText))) {
    const std::string text = searchable_text(body, passage);
    const std::vector<Token> tokens = analyzer.tokens(text);
    analysis.traits.push_back(traits_of(text, tokens, body.occurred_at));
    std::vector<Tag>& terms = analysis.terms.emplace_back(tokens.size());
    std::ranges::transform(tokens, terms.begin(), &Token::term);
    std::ranges::sort(terms);
  }
  return analysis;
}

}  // namespace keepstone
