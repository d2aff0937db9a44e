#include "cli/chat_offer.h"

#include "base/text.h"
#include "cli/questions.h"
#include "cli/render_parts.h"

namespace keepstone {
namespace {

std::string numbered_offers(const Json& offers, const Terminal& out) {
  std::string text;
  for (std::size_t i = 0; i < offers.size(); ++i) {
    const Json& offer = offers[i];
    const std::string size = format_size(number_at(offer, "bytes"));
    std::string about(text_at(offer, "about"));
    if (offer["kind"] == "download")
      about += offer["is_here"] == true ? ". Downloaded" : fmt(". {} to download", size);
    text += fmt("{:>2}. {}{}\n", i + 1, out.paint(text_at(offer, "name"), Tone::id),
                offer["is_recommended"] == true ? out.paint(" (recommended)", Tone::good) : "") +
            wrap(out.paint(about), 4, out.width());
  }
  return text;
}

/// Null if the person wants none.
const Json* pick_offer(const ChatConsole& console, const Json& offers) {
  const auto recommended =
      std::ranges::find_if(offers, [](const Json& one) { return one["is_recommended"] == true; });
  const std::int64_t usual = recommended == offers.end() ? 1 : recommended - offers.begin() + 1;
  while (true) {
    const auto answer = console.ask(fmt("Which? A number, Enter for {}, or n for none: ", usual));
    if (!answer || *answer == "n" || *answer == "no" || *answer == "none") return nullptr;
    const std::int64_t number = answer->empty() ? usual : parse_integer(*answer).value_or(0);
    if (number >= 1 && number <= std::ssize(offers))
      return &offers[static_cast<std::size_t>(number - 1)];
  }
}

}  // namespace

Result<std::string> settle_on_a_model(ChatConsole& console) {
  const Json shown = TRY(console.call("chatmodel", Json::object()));
  if (!shown["chosen"].is_null()) return std::string(text_at(shown, "chosen"));
  const auto none =
      fail(Errc::model_unavailable,
           "No model is chosen to chat with. `keepstone chatmodel` offers some, or run "
           "`keepstone config set chat_model MODEL`.");
  if (!console.is_attended() || shown["offers"].empty()) return none;

  console.say("Choose a model to chat with. Each of these runs on this machine.");
  console.err().write(numbered_offers(shown["offers"], console.err()));
  const Json* offer = pick_offer(console, shown["offers"]);
  if (offer == nullptr) return none;
  const bool is_here = (*offer)["is_here"] == true;
  if (!is_here) {
    const auto answer = console.ask(fmt("Download {} ({})? [y/N] ", text_at(*offer, "name"),
                                        format_size(number_at(*offer, "bytes"))));
    if (!answer || !is_yes(*answer)) return none;
  }
  const Json taken = TRY(console.call(
      "chatmodel", {{"action", is_here ? "use" : "download"}, {"name", (*offer)["name"]}}));
  return taken["chosen"].is_null() ? Result<std::string>(none)
                                   : std::string(text_at(taken, "chosen"));
}

std::string render_chatmodel(const Json& reply, const Terminal& out) {
  std::string text = reply["chosen"].is_null()
                         ? "No model is chosen to chat with.\n"
                         : paragraph(fmt("Chat speaks with {}.", text_at(reply, "chosen")), out);
  if (reply["offers"].empty()) return text;
  return text + "\n" + numbered_offers(reply["offers"], out) + "\n" +
         paragraph("Choose with `keepstone chatmodel use NAME`, or `download NAME`.", out,
                   Tone::faint);
}

}  // namespace keepstone
