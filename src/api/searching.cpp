#include "api/searching.h"

#include <array>

#include "api/filters.h"
#include "api/table.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 2> kEfforts = {"fast", "best"};

constexpr Parameter kQuery{"query", Type::text, "QUERY", "What to look for", Place::sentence, true};

constexpr auto kOptions = std::to_array<Parameter>({
    {.name = "effort",
     .placeholder = "EFFORT",
     .about = "With best, a second model rereads the top results",
     .choices = kEfforts},
    {.name = "profile",
     .placeholder = "PROFILE",
     .about = "What counts besides the match; balanced unless given",
     .choices = kProfileNames},
    {"now", Type::text, "TIME", "The time that \"last week\" counts from"},
});

}  // namespace

std::vector<Parameter> with_search_options(std::vector<Parameter> own) {
  own.insert(own.begin(), kQuery);
  own.append_range(kOptions);
  return own;
}

Result<Inquiry> inquiry_of(Call& call, Mind& mind, bool is_fallback) {
  Inquiry inquiry = TRY(inquire(mind, well_formed(call.request.text("query")), TRY(now_of(call)),
                                is_fallback ? nullptr : &call.session.model(), call.task));
  if (is_fallback) inquiry.mode = Mode::fallback;
  return inquiry;
}

Wish wish_of(Call& call) {
  return {
      .profile = call.request.choice<Profile>("profile", kProfileNames).value_or(Profile::balanced),
      .reranker = call.request.text("effort") == "best" ? &call.session.reranker() : nullptr};
}

}  // namespace keepstone
