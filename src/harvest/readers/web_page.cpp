#include "base/text.h"
#include "harvest/html.h"
#include "harvest/readers/documents.h"

namespace keepstone {

Result<void> read_web_page(Stream& text, Reading& reading) {
  // An article may have a sign-in box too, but a sign-in page has little else.
  constexpr std::size_t kLongestSignInPage = 1000;
  constexpr std::size_t kLongestPlaceholder = 150;
  reading.format = {reading.file.is_url() ? "url" : "html"};
  const std::string html = TRY(read_whole_text(text));
  HtmlText page = html_to_text(html);
  constexpr std::string_view kAdvice =
      "Open it in a browser, save it as a complete page or a PDF, and import that.";
  if (page.asks_for_password && page.text.size() < kLongestSignInPage) {
    return fail(Errc::invalid_input, "it is a sign-in page. {}", kAdvice);
  }
  const std::string words = page.text.size() < kLongestPlaceholder ? fold_case(page.text) : "";
  if (page.text.empty() || (html.contains("<script") &&
                            (words.contains("javascript") || words.starts_with("loading")))) {
    return fail(Errc::invalid_input, "the page has no text unless its scripts are run. {}",
                kAdvice);
  }
  Record record = document_of_file(reading.file, std::move(page.text));
  if (!page.title.empty()) record.details[std::string(field::kTitle)] = page.title;
  return reading.add(std::move(record), "the page");
}

}  // namespace keepstone
